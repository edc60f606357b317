package dev.tockwork.spring;

import dev.tockwork.Interceptor;
import dev.tockwork.Tockwork;
import dev.tockwork.micrometer.TockworkMetrics;
import dev.tockwork.micrometer.TockworkTracing;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Metrics and tracing. The registries are looked up late instead of being made conditions, which would depend on the
 * order of auto-configurations whose names differ between Boot's generations.
 */
final class MicrometerConfiguration {
    private MicrometerConfiguration() {}

    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    @ConditionalOnBooleanProperty(name = "tockwork.metrics.enabled", matchIfMissing = true)
    static final class Metrics implements TockworkCustomizer, SmartLifecycle {
        private final Tockwork tockwork;
        private final @Nullable TockworkMetrics metrics;
        private volatile boolean running;

        Metrics(Tockwork tockwork, ObjectProvider<MeterRegistry> registries, TockworkProperties properties) {
            this.tockwork = tockwork;
            MeterRegistry registry = registries.getIfUnique();
            metrics = registry == null
                    ? null
                    : new TockworkMetrics(registry, properties.metrics().refresh());
        }

        @Override
        public void customize(Tockwork.Builder<?> builder) {
            if (metrics != null) {
                builder.listener(metrics);
            }
        }

        @Override
        public void start() {
            if (metrics != null) {
                metrics.bind(tockwork);
            }
            running = true;
        }

        @Override
        public void stop() {
            if (metrics != null) {
                metrics.close();
            }
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        /** Below the web server's, so that the gauges are there for as long as they can be scraped. */
        @Override
        public int getPhase() {
            return 0;
        }
    }

    @ConditionalOnClass(name = "io.micrometer.tracing.Tracer")
    static final class Tracing {
        /** Without a tracer, an observation for each job would only cost time. */
        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE)
        Interceptor tockworkTracing(ObjectProvider<Tracer> tracers, ObjectProvider<ObservationRegistry> registries) {
            ObservationRegistry registry = registries.getIfUnique();
            return registry != null && tracers.stream().anyMatch(tracer -> !Tracer.NOOP.equals(tracer))
                    ? new TockworkTracing(registry)
                    : new Interceptor() {};
        }
    }
}
