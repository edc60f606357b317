package dev.tockwork.server;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.JobInfo;
import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.server.file.JobsFile;
import dev.tockwork.server.work.IdempotencyKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A node on SQLite that runs a jobs file, without the web server around it. */
final class FileNode implements AutoCloseable {
    final Tockwork tockwork;
    final String url;
    volatile boolean leased = true;
    private final HikariDataSource pool = new HikariDataSource();

    FileNode(Path directory, String yaml, Map<String, String> variables, Consumer<Tockwork.Builder<?>> more)
            throws IOException {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("PATH", System.getenv("PATH"));
        url = "jdbc:sqlite:" + directory.resolve("jobs.db");
        pool.setJdbcUrl(url + "?synchronous=off");
        pool.setMinimumIdle(1);
        Tockwork.Builder<?> builder = Tockwork.builder(JdbcStore.of(pool))
                .shutdownGrace(Duration.ZERO)
                .interceptor(new IdempotencyKeys(type -> true));
        JobsFile.read(Files.writeString(directory.resolve("jobs.yaml"), yaml), environment)
                .declare(builder, environment, () -> leased);
        more.accept(builder);
        tockwork = builder.build();
        tockwork.start();
    }

    /** With one manual job named "job", which has these keys and by default is not retried. */
    static FileNode with(Path directory, String keys, Map<String, String> variables) throws IOException {
        String yaml =
                "defaults: {directory: ., retry: {times: 0}}\njobs:\n- name: job\n  manual: true\n" + keys.indent(2);
        return new FileNode(directory, yaml, variables, builder -> {});
    }

    /** Runs such a job to its end, and returns its attempts. */
    static List<RunInfo> run(Path directory, String keys, Map<String, String> variables) throws IOException {
        try (FileNode node = with(directory, keys, variables)) {
            return node.finish(node.enqueue());
        }
    }

    long enqueue() {
        return tockwork.enqueue(JobType.of("job").job()).id();
    }

    /** Waits until the job is done or has failed for good. */
    List<RunInfo> finish(long id) {
        patiently()
                .until(() -> tockwork.find(id)
                        .filter(job -> job.state() != JobInfo.State.FAILED)
                        .isEmpty());
        return tockwork.history(id);
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(50))
                .dontCatchUncaughtExceptions();
    }

    @Override
    public void close() {
        tockwork.close();
        pool.close();
    }
}
