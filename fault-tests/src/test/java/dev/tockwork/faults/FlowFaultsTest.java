package dev.tockwork.faults;

import static dev.tockwork.faults.FlowNodeMain.CAPPED;
import static dev.tockwork.faults.FlowNodeMain.KEYED;
import static dev.tockwork.faults.FlowNodeMain.LOCAL;
import static dev.tockwork.faults.FlowNodeMain.RATED;
import static dev.tockwork.faults.FlowNodeMain.STEP;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Dbms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Limits and workflows on three processes that are killed at random, judged only by what their handlers noted. */
@Tag("slow")
class FlowFaultsTest {
    private static final int KILLS = Integer.getInteger("faults.kills", 3);

    /** One call of a handler. One that a kill cut short counts as running until its process was gone. */
    private record Call(int node, String type, String name, String key, long from, long to, boolean ended) {}

    private final Random random = new Random(Cluster.SEED);
    private final List<ChildJvm> jvms = new ArrayList<>();
    private final Map<Integer, Long> killedAt = new HashMap<>();

    /** Every job's name, with those of its parents. */
    private final Map<String, List<String>> jobs = new HashMap<>();

    private Path directory;

    @Test
    void noLimitIsExceededAndNoDependantStartsEarlyThroughKills() throws Exception {
        directory = Files.createTempDirectory(
                Files.createDirectories(Path.of("target", "fault-runs")), "flow-seed" + Cluster.SEED + "-");
        String url = Dbms.valueOf(
                        System.getProperty("faults.database", "postgresql").toUpperCase(Locale.ROOT))
                .newDatabase();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(url);
            try (Tockwork client = Tockwork.builder(JdbcStore.of(pool)).build()) {
                IntStream.range(0, 3).forEach(i -> launch(url));
                for (int kill = 0; kill < KILLS; kill++) {
                    live().forEach(node -> jvms.get(node).awaitLine(NodeMain.READY));
                    enqueueWave(client);
                    killOneAtWork();
                    launch(url);
                }
                Cluster.awaiting("every job to finish")
                        .until(() -> stored(pool, "tockwork_jobs") + stored(pool, "tockwork_edges") == 0);
            }
        } finally {
            for (int node = 0; node < jvms.size(); node++) {
                jvms.get(node).close();
                Files.write(directory.resolve(node + ".log"), jvms.get(node).output());
            }
        }
        check(calls());
    }

    private void check(List<Call> calls) {
        System.out.printf(
                "%s: %d jobs, %d runs, %d cut short%n",
                directory,
                jobs.size(),
                calls.size(),
                calls.stream().filter(call -> !call.ended).count());
        Map<String, List<Call>> byName = calls.stream().collect(groupingBy(Call::name));
        assertThat(byName.keySet()).isEqualTo(jobs.keySet());
        assertThat(calls).as("runs that a kill cut short").anyMatch(call -> !call.ended);
        jobs.forEach((name, parents) -> {
            assertThat(byName.get(name)).anyMatch(Call::ended);
            long start = byName.get(name).stream().mapToLong(Call::from).min().orElseThrow();
            parents.forEach(parent -> assertThat(byName.get(parent))
                    .as("the runs of a parent of %s, which started at %d", name, start)
                    .allMatch(call -> call.to <= start));
        });
        // Equal, so that the work is known to have pressed on each limit.
        assertThat(peak(calls, CAPPED, call -> "", Call::to)).as("at once").isEqualTo(FlowNodeMain.CONCURRENCY);
        assertThat(peak(calls, LOCAL, Call::node, Call::to)).as("on a node").isEqualTo(FlowNodeMain.PER_NODE);
        assertThat(peak(calls, KEYED, Call::key, Call::to)).as("for a key").isEqualTo(FlowNodeMain.PER_KEY);
        assertThat(peak(calls, RATED, call -> "", call -> call.from + 1_000_000))
                .as("in a second")
                .isBetween(FlowNodeMain.PER_SECOND / 2L, (long) FlowNodeMain.PER_SECOND);
    }

    /** The most calls of one group that count at any moment, each from its start until {@code end}. */
    private static long peak(
            List<Call> calls, JobType<?> type, Function<Call, Object> group, ToLongFunction<Call> end) {
        return calls.stream().filter(call -> call.type.equals(type.name())).collect(groupingBy(group)).values().stream()
                .flatMapToLong(same -> same.stream()
                        .mapToLong(call -> same.stream()
                                .filter(other -> other.from <= call.from && call.from < end.applyAsLong(other))
                                .count()))
                .max()
                .orElseThrow();
    }

    private void enqueueWave(Tockwork client) {
        List<Job<?>> wave = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            String key = "key" + random.nextInt(3);
            wave.add(KEYED.with(work(key, List.of())).exclusion(key));
            Stream.of(CAPPED, LOCAL, RATED).forEach(type -> wave.add(type.with(work("-", List.of()))));
        }
        client.enqueueAll(wave);
        for (int graph = 0; graph < 6; graph++) {
            Workflow workflow = new Workflow();
            List<String> names = new ArrayList<>();
            for (int i = 0; i < 25; i++) {
                // The last step joins all the others.
                List<String> parents = i == 24
                        ? List.copyOf(names)
                        : names.stream().filter(name -> random.nextInt(3) == 0).toList();
                Work work = work("-", parents);
                workflow.step(work.name(), (random.nextInt(8) == 0 ? CAPPED : STEP).with(work), parents);
                names.add(work.name());
            }
            client.enqueueWorkflow(workflow);
        }
    }

    private Work work(String key, List<String> parents) {
        Work work = new Work("job" + jobs.size(), 20 + random.nextInt(150), key);
        jobs.put(work.name(), parents);
        return work;
    }

    /** Kills at a random point of the wave, and picks a node that is running something. */
    private void killOneAtWork() throws Exception {
        Thread.sleep(200 + random.nextInt(1000));
        List<Integer> busy = new ArrayList<>();
        Cluster.awaiting("a node to be at work")
                .until(() -> busy.addAll(calls().stream()
                        .filter(call -> call.to == Long.MAX_VALUE)
                        .map(Call::node)
                        .toList()));
        int victim = busy.get(random.nextInt(busy.size()));
        jvms.get(victim).kill();
        killedAt.put(victim, Journal.now());
    }

    private List<Integer> live() {
        return IntStream.range(0, jvms.size())
                .filter(node -> !killedAt.containsKey(node))
                .boxed()
                .toList();
    }

    private void launch(String url) {
        jvms.add(ChildJvm.start(
                FlowNodeMain.class,
                url,
                directory.resolve(jvms.size() + ".notes").toString()));
    }

    private List<Call> calls() throws IOException {
        Map<String, Call> calls = new HashMap<>();
        for (int node = 0; node < jvms.size(); node++) {
            String text = Files.readString(directory.resolve(node + ".notes"));
            for (String line :
                    text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
                List<String> words = List.of(line.split(" ", -1));
                long to = Long.parseLong(words.get(4));
                calls.put(
                        words.get(1) + "@" + words.get(3),
                        new Call(
                                node,
                                words.get(0),
                                words.get(1),
                                words.get(2),
                                Long.parseLong(words.get(3)),
                                to > 0 ? to : killedAt.getOrDefault(node, Long.MAX_VALUE),
                                to > 0));
            }
        }
        return List.copyOf(calls.values());
    }

    private static long stored(HikariDataSource pool, String table) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
            count.next();
            return count.getLong(1);
        }
    }
}
