package dev.tockwork.bench.scenarios;

import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.testing.Dbms;
import java.util.List;

/** Every scenario, in the order of the report. */
public final class Scenarios {
    public static final List<Scenario> ALL = List.of(
            Drain.plain(),
            new Punctuality(),
            new WakeUp(),
            Failover.onDefaults(),
            Failover.tuned(),
            new Idle(),
            new Memory(),
            new ScheduleBurst(),
            new IdleSchedules(),
            new NextFiring(),
            new PrunedDrain(),
            HinderedDrain.delayed(),
            HinderedDrain.manyTypes(),
            HinderedDrain.besideTrickles(),
            HinderedDrain.onFourNodes(),
            HinderedDrain.besideFutureJobs(),
            HinderedDrain.staleStatistics("drain-stale", 0),
            HinderedDrain.staleStatistics("drain-stale-tiny", 5),
            HinderedDrain.underOldSnapshot(),
            new SteadySnapshot(),
            new SteadyHalf(),
            new Shares(),
            Drain.largePayloads(),
            Drain.onSqlite(),
            Drain.onMysql(Dbms.MARIADB, "MariaDB"),
            Drain.onMysql(Dbms.MYSQL, "MySQL"),
            Flow.interleavedKeys(),
            Flow.groupedKeys(),
            Flow.fanOut(),
            new Pages(Dbms.POSTGRESQL),
            new Pages(Dbms.MARIADB),
            new Pages(Dbms.MYSQL),
            BulkEnqueue.plain(),
            ConcurrentEnqueue.singly(),
            ConcurrentEnqueue.inBatches(),
            new RestEnqueue(),
            new OpenDashboard(),
            Drain.recoverableFirings(),
            Drain.plainFirings(),
            BulkEnqueue.triggers());

    private Scenarios() {}

    public static Scenario named(String name) {
        return ALL.stream()
                .filter(scenario -> scenario.plan().name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown scenario '" + name + "'; --help lists them"));
    }
}
