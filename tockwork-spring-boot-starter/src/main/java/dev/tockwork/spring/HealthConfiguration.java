package dev.tockwork.spring;

import dev.tockwork.Tockwork;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Boot 4 moved the health types, and the condition that reads their switch, to another package. */
final class HealthConfiguration {
    private static final String ENABLED =
            "'${management.health.tockwork.enabled:${management.health.defaults.enabled:true}}'.equalsIgnoreCase('true')";

    private HealthConfiguration() {}

    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnExpression(ENABLED)
    static class Boot4 {
        @Bean
        HealthIndicator tockworkHealthIndicator(Tockwork tockwork) {
            return () -> {
                NodeHealth health = new NodeHealth(tockwork.status());
                return Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnExpression(ENABLED)
    static class Boot3 {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator tockworkHealthIndicator(Tockwork tockwork) {
            return () -> {
                NodeHealth health = new NodeHealth(tockwork.status());
                return org.springframework.boot.actuate.health.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }
}
