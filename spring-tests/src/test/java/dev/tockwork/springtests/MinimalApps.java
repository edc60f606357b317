package dev.tockwork.springtests;

import dev.tockwork.Listener;
import dev.tockwork.RunInfo;
import dev.tockwork.spring.Recurring;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import reactor.core.publisher.Mono;

/** The programs of {@link ClassPathTest}. */
final class MinimalApps {
    private MinimalApps() {}

    @EnableAutoConfiguration
    static class Reporter implements Listener {
        @Override
        public void ended(RunInfo run) {
            System.out.println("Ran: " + run.result());
        }
    }

    static class Jdbc {
        public static void main(String[] arguments) {
            SpringApplication.run(new Class<?>[] {Reporter.class, Jdbc.class}, arguments);
        }

        @Recurring(name = "tick", every = "1h", transactional = true)
        void tick() {}
    }

    static class R2dbc {
        public static void main(String[] arguments) {
            SpringApplication.run(new Class<?>[] {Reporter.class, R2dbc.class}, arguments);
        }

        @Recurring(name = "tick", every = "1h", transactional = true)
        Mono<Void> tick() {
            return Mono.empty();
        }
    }
}
