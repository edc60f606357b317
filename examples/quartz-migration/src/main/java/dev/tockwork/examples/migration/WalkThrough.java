package dev.tockwork.examples.migration;

import static org.awaitility.Awaitility.await;

import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Moves two nodes of {@link Meters} from Quartz to Tockwork. */
public final class WalkThrough implements AutoCloseable {
    private static final String ON_QUARTZ = "--tockwork.quartz.enabled=false";
    private static final String IMPORT = "--tockwork.quartz.import=true";
    private static final String STARTED = "Started Meters";

    private final Postgres postgres = Postgres.start();
    private final String url = postgres.newDatabase();
    private final JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url));
    private final List<ChildJvm> nodes = new ArrayList<>();

    record Reading(long count, long scheduledAt, String node) {}

    public static void main(String[] arguments) {
        try (WalkThrough walk = new WalkThrough()) {
            walk.run();
        }
    }

    /** Returns the readings, by their scheduled times. */
    List<Reading> run() {
        sql.execute("CREATE TABLE readings (count bigint, scheduled_at bigint, node text)");

        System.out.println("1. Two nodes run on Quartz.");
        ChildJvm first = node("old-1", ON_QUARTZ, "--spring.quartz.jdbc.initialize-schema=always");
        first.awaitLine(STARTED);
        ChildJvm second = node("old-2", ON_QUARTZ);
        ChildJvm early = node("new-0");
        second.awaitLine(STARTED);
        awaitReadings("old", 2);

        System.out.println("2. A node with Tockwork does not start beside them:");
        early.awaitLine("have not been imported");
        early.awaitExit();
        show(early, "Caused by: org.quartz.SchedulerConfigException");

        System.out.println("3. The old nodes stop. Two new ones wait for their check-ins to run out, and import:");
        stop(first, second);
        ChildJvm[] moved = {node("new-1", IMPORT), node("new-2", IMPORT)};
        Stream.of(moved).forEach(node -> node.awaitLine(STARTED));
        Stream.of(moved).forEach(node -> show(node, "Imported from"));

        System.out.println("4. An old node is started again, and the fence stops it:");
        System.out.println("     " + node("fenced", ON_QUARTZ).awaitLine("tockwork_fence"));
        awaitReadings("new", 10);
        stop(moved);

        List<Reading> readings = sql.query(
                "SELECT * FROM readings ORDER BY scheduled_at",
                (row, index) -> new Reading(row.getLong(1), row.getLong(2), row.getString(3)));
        Reading last = readings.getLast();
        System.out.printf(
                "5. %d times were scheduled, %d readings were taken, and the job has counted %d. By node: %s%n",
                (last.scheduledAt - readings.get(0).scheduledAt) / Meters.INTERVAL_MILLIS + 1,
                readings.size(),
                last.count,
                readings.stream()
                        .collect(Collectors.groupingBy(Reading::node, LinkedHashMap::new, Collectors.counting())));
        return readings;
    }

    private ChildJvm node(String name, String... settings) {
        String[] arguments = Stream.concat(
                        Stream.of("--node=" + name, "--spring.datasource.url=" + url), Stream.of(settings))
                .toArray(String[]::new);
        ChildJvm node = ChildJvm.start(Meters.class, arguments);
        nodes.add(node);
        return node;
    }

    private void awaitReadings(String generation, int count) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql.queryForList("SELECT 1 FROM readings WHERE node LIKE ?", generation + "%")
                                .size()
                        >= count);
    }

    private static void stop(ChildJvm... nodes) {
        Stream.of(nodes).forEach(ChildJvm::terminate);
        Stream.of(nodes).forEach(ChildJvm::awaitExit);
    }

    /** Prints the message that starts so, if the node has logged one. Its other lines are indented, or count rows. */
    private static void show(ChildJvm node, String start) {
        boolean showing = false;
        for (String line : node.output()) {
            showing = line.startsWith(start)
                    || (showing && line.matches("(  |\\d|To leave|Nothing|Quartz scheduler|Old nodes).*"));
            if (showing) {
                System.out.println("     " + line);
            }
        }
    }

    @Override
    public void close() {
        nodes.forEach(ChildJvm::close);
        postgres.close();
    }
}
