package dev.tockwork.bench.contestants;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spring.JobHandler;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Consumer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * The Spring Boot starter over JDBC, with an annotated method and Prometheus meters. It only drains jobs of one type,
 * which the plain library enqueues.
 */
final class StarterContestant extends TockworkContestant {
    private final ConfigurableApplicationContext context;

    record Jobs(Consumer<Payload> handler) {
        @JobHandler("type-0")
        void handle(Payload payload) {
            handler.accept(payload);
        }
    }

    StarterContestant(Setup setup) {
        this(setup, setup.newPool());
    }

    private StarterContestant(Setup setup, HikariDataSource pool) {
        super(setup, JdbcStore.of(pool), pool::close, (builder, type) -> {});
        context = Starter.open(pool, Jobs.class, new Jobs(setup.handler()));
    }

    @Override
    public void start() {
        context.getBean(Tockwork.class).start();
    }

    /** Fails unless the metrics were on. */
    @Override
    public void close() {
        try (context) {
            context.getBean(MeterRegistry.class).get("tockwork.node.running").gauge();
        } finally {
            super.close();
        }
    }
}
