package dev.tockwork.web;

import dev.tockwork.Tockwork;
import dev.tockwork.web.api.Controllers;
import dev.tockwork.web.api.Mount;
import dev.tockwork.web.api.Sessions;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer;
import org.springframework.security.web.server.WebFilterChainProxy;
import org.springframework.stereotype.Controller;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Mounts the REST API and the dashboard in a web application that has a {@link Tockwork} bean. */
@AutoConfiguration(afterName = "dev.tockwork.spring.TockworkAutoConfiguration")
@ConditionalOnWebApplication
@ConditionalOnBean(Tockwork.class)
@ConditionalOnBooleanProperty(name = "tockwork.web.enabled", matchIfMissing = true)
@EnableConfigurationProperties(WebProperties.class)
@Import(Controllers.class)
public final class TockworkWebAutoConfiguration {
    TockworkWebAutoConfiguration() {}

    @Bean(Mount.BEAN)
    Mount tockworkWebMount(WebProperties properties, ApplicationContext context) {
        Mount mount = new Mount(properties.path());
        for (String name : context.getBeanNamesForAnnotation(Controller.class)) {
            Class<?> controller = context.getType(name, false);
            if (controller != null) {
                mount.requireNoClash(controller, context.getEnvironment()::resolvePlaceholders);
            }
        }
        return mount;
    }

    @Bean
    Sessions tockworkWebSessions(WebProperties properties, ObjectProvider<Tokens> beans) {
        List<Token> tokens = new ArrayList<>(properties.tokens());
        beans.forEach(more -> tokens.addAll(more.tokens()));
        return new Sessions(tokens, Clock.systemUTC());
    }

    @Bean
    Access tockworkWebAccess(Mount mount, Sessions sessions, WebProperties properties) {
        return new Access(mount, sessions, properties);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {
        @Bean
        FilterRegistrationBean<Filter> tockworkWebFilter(Access access) {
            FilterRegistrationBean<Filter> filter = new FilterRegistrationBean<>(new ServletSecurity(access));
            filter.setOrder(access.order());
            filter.setDispatcherTypes(DispatcherType.REQUEST);
            return filter;
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(
                name = "org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer")
        static final class Secured {
            /** Keeps the application's security, which knows nothing of our tokens, off our paths. */
            @Bean
            WebSecurityCustomizer tockworkWebExemption(Access access) {
                return web -> {
                    if (!access.usesApplicationLogin()) {
                        web.ignoring().requestMatchers(new ServletSecurity.OurPaths(access));
                    }
                };
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class Reactive {
        @Bean
        ReactiveSecurity tockworkWebFilter(Access access) {
            return new ReactiveSecurity(access);
        }

        /** WebFlux has no {@code ignoring()}, so the application's filter is wrapped. */
        @Bean
        static BeanPostProcessor tockworkWebExemption(ObjectProvider<Access> access) {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return bean instanceof WebFilterChainProxy filter
                                    && !access.getObject().usesApplicationLogin()
                            ? new Exempting(filter, access.getObject())
                            : bean;
                }
            };
        }

        private static final class Exempting extends WebFilterChainProxy {
            private final WebFilterChainProxy applications;
            private final Access access;

            Exempting(WebFilterChainProxy applications, Access access) {
                this.applications = applications;
                this.access = access;
            }

            @Override
            public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain next) {
                return ReactiveSecurity.isOurs(access, exchange)
                        ? next.filter(exchange)
                        : applications.filter(exchange, next);
            }
        }
    }
}
