package dev.tockwork.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class MountingTest {

    static String basic(String user) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
    }

    /** The class path of an application that has not asked for Spring Security. */
    private static DefaultResourceLoader withoutSecurity() {
        return new DefaultResourceLoader(new ClassLoader(MountingTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.startsWith("org.springframework.security.config.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void itIsClosedUntilAccessIsConfiguredAndLeavesAnOpenApplicationOpenEvenAtTheRoot(App.Stack stack) {
        try (App app = new App(
                stack, builder -> builder.resourceLoader(withoutSecurity()).properties("tockwork.web.path=/"))) {
            Http site = new Http(app.url());

            site.get("/").refused(403, "closed until tockwork.web.tokens");
            site.header("Authorization", "Bearer ")
                    .post("/api/jobs", "{type: 'echo'}")
                    .refused(403, "closed");
            assertThat(site.post("/own").response().body()).isEqualTo("own");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theApplicationsOwnUsersCanBeLetInUnderAnyPrefix(App.Stack stack) {
        try (App app = new App(
                stack,
                builder -> builder.sources(Users.class)
                        .properties(
                                "tockwork.web.path=admin/jobs/",
                                "tockwork.web.authorities.operator=ROLE_OPS",
                                "tockwork.web.authorities.viewer=ROLE_DEV",
                                "server.servlet.context-path=/shop",
                                "spring.webflux.base-path=/shop"))) {
            Http api = new Http(app.url() + "/shop/admin/jobs/api").header("Accept", "application/json");

            assertThat(api.get("/jobs").status()).isEqualTo(401);
            api.header("Authorization", basic("guest")).get("/jobs").refused(403, "viewer role");
            dashboard(api, "dev").post("/jobs", "{type: 'echo'}").refused(403, "operator role");
            assertThat(api.header("Authorization", basic("ops"))
                            .post("/jobs", "{type: 'echo'}")
                            .status())
                    .isIn(401, 403);
            dashboard(api, "ops").post("/jobs", "{type: 'echo'}").ok();

            assertThat(dashboard(api, "dev").get("/actions").ok().findValuesAsText("who"))
                    .containsExactly("ops");
        }
    }

    @RestController
    static class Rival {
        @GetMapping("/tockwork/api/schedules/export")
        String export() {
            return "private";
        }
    }

    @Test
    void aHandlerThatWouldGetOurRequestsStopsTheStart() {
        assertThatThrownBy(() -> new App(
                        App.Stack.REACTIVE,
                        builder -> builder.sources(Rival.class).properties("logging.level.root=off")))
                .rootCause()
                .hasMessageContaining("Rival serves '/tockwork/api/schedules/export'");
    }

    /** Does as the dashboard does: sends back the CSRF headers, which are the application's and ours. */
    private static Http dashboard(Http api, String user) {
        Http browser = api.header("Authorization", basic(user));
        Http.Reply first = browser.get("/session");
        assertThat(first.header("Tockwork-Echo")).hasSize(2);
        for (String echo : first.header("Tockwork-Echo")) {
            String[] header = echo.split(" ", 2);
            browser = browser.header(header[0], header[1]);
        }
        return browser.header("Cookie", first.cookies());
    }

    static class Users {
        private static List<UserDetails> all() {
            return List.of("ops", "dev", "guest").stream()
                    .map(name -> User.withUsername(name)
                            .password("{noop}secret")
                            .roles(name.toUpperCase(Locale.ROOT))
                            .build())
                    .toList();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(all());
        }

        @Bean
        MapReactiveUserDetailsService reactiveUsers() {
            return new MapReactiveUserDetailsService(all());
        }
    }
}
