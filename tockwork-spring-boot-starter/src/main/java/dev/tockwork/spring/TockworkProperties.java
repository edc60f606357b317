package dev.tockwork.spring;

import dev.tockwork.Tockwork;
import dev.tockwork.sql.SqlStore;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code tockwork}. One that is not set keeps the builder's default.
 *
 * @param enabled Whether to configure Tockwork at all.
 * @param autoStart Whether to run jobs once the application is ready. If not, it only enqueues and manages them.
 * @param database Name of the DataSource or ConnectionFactory bean to keep jobs in. By default the only or primary one.
 * @param transactionManager Name of the transaction manager bean for transactional handlers. By default the only or
 *     primary one.
 * @param nodeName Name of this node in logs and history. By default the host's name and the process id.
 * @param tags Tags of the jobs that this node runs, besides those that have none.
 * @param concurrency How many handlers may run at once on this node. By default 32.
 * @param transactionalConcurrency How many of them may be transactional, each holding a connection. By default 4.
 * @param idleTransactionTimeout How long a transactional handler may leave its transaction idle. By default 2 minutes.
 * @param pollInterval How often to look for jobs that no wake-up announced. By default 1 second on PostgreSQL,
 *     100 ms on SQLite, and otherwise 200 ms.
 * @param shutdownGrace How long a shutdown waits for running handlers. By default 20 seconds.
 * @param maxPayloadSize Largest payload, as JSON. By default 1MB.
 * @param zone Zone of each recurring method that names none.
 * @param disabledSchedules Names of declared schedules that are stored but do not fire.
 */
@ConfigurationProperties("tockwork")
public record TockworkProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("true") boolean autoStart,
        @Nullable String database,
        @Nullable String transactionManager,
        @Nullable String nodeName,
        @DefaultValue Set<String> tags,
        @Nullable Integer concurrency,
        @Nullable Integer transactionalConcurrency,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration idleTransactionTimeout,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration pollInterval,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration shutdownGrace,
        @Nullable DataSize maxPayloadSize,
        @Nullable ZoneId zone,
        @DefaultValue Set<String> disabledSchedules,
        @DefaultValue Tables tables,
        @DefaultValue History history,
        @DefaultValue Metrics metrics,
        @DefaultValue Scheduled scheduled) {

    /**
     * Where the tables are, and who creates them.
     *
     * @param mode Who creates and migrates the tables.
     * @param schema Schema of the tables; on MySQL, their database. By default the connection's own.
     * @param prefix Start of each table's name. By default "tockwork_".
     */
    public record Tables(
            @DefaultValue("create") Mode mode,
            @Nullable String schema,
            @Nullable String prefix) {}

    /** Who creates and migrates the tables. */
    public enum Mode {
        /** Tockwork does. */
        CREATE,
        /** Liquibase or a person does, and Tockwork only checks them. */
        VERIFY,
        /** The application's Flyway does, after its own migrations and with a history table of its own. */
        FLYWAY
    }

    /**
     * What is kept of finished runs.
     *
     * @param maxAge Age at which an entry is pruned.
     * @param maxEntries Number of entries beyond which the oldest are pruned.
     * @param recordSuccesses Whether successful runs are recorded too.
     */
    public record History(
            @DurationUnit(ChronoUnit.DAYS) @DefaultValue("7d")
            Duration maxAge,

            @DefaultValue("1000000") long maxEntries,
            @DefaultValue("true") boolean recordSuccesses) {}

    /**
     * Meters in the application's MeterRegistry.
     *
     * @param enabled Whether to register them.
     * @param refresh How often the cluster's gauges are read from the database.
     */
    public record Metrics(
            @DefaultValue("true") boolean enabled,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("15s")
            Duration refresh) {}

    /**
     * Spring's own {@code @Scheduled} methods.
     *
     * @param oncePerCluster Whether methods annotated with Spring's Scheduled run once per cluster instead of on every
     *     node.
     * @param exclude Methods that stay on every node, each as "beanName.methodName".
     */
    public record Scheduled(
            @DefaultValue("false") boolean oncePerCluster,
            @DefaultValue Set<String> exclude) {}

    <C, S extends SqlStore<C, S>> S applyTo(S store) {
        S placed = tables.schema == null ? store : store.schema(tables.schema);
        S named = tables.prefix == null ? placed : placed.tablePrefix(tables.prefix);
        return idleTransactionTimeout == null ? named : named.idleTransactionTimeout(idleTransactionTimeout);
    }

    void applyTo(Tockwork.Builder<?> builder) {
        Optional.ofNullable(nodeName).ifPresent(builder::nodeName);
        builder.tags(tags.toArray(String[]::new));
        Optional.ofNullable(concurrency).ifPresent(builder::concurrency);
        Optional.ofNullable(transactionalConcurrency).ifPresent(builder::transactionalConcurrency);
        Optional.ofNullable(pollInterval).ifPresent(builder::pollInterval);
        Optional.ofNullable(shutdownGrace).ifPresent(builder::shutdownGrace);
        Optional.ofNullable(maxPayloadSize)
                .ifPresent(size -> builder.maxPayloadBytes((int) Math.min(size.toBytes(), Integer.MAX_VALUE)));
        builder.keepHistory(history.maxAge, history.maxEntries).recordSuccesses(history.recordSuccesses);
        if (tables.mode != Mode.CREATE) {
            builder.verifySchemaOnly();
        }
    }
}
