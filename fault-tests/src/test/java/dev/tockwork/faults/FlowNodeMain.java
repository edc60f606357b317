package dev.tockwork.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Outcome;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/** The application of {@link FlowFaultsTest}. Its handlers note a line as each run starts and ends. */
final class FlowNodeMain {
    static final int CONCURRENCY = 5;
    static final int PER_NODE = 2;
    static final int PER_KEY = 2;
    static final int PER_SECOND = 30;

    static final JobType<Work> CAPPED = type("capped", Limit.none().concurrency(CONCURRENCY));
    static final JobType<Work> LOCAL = type("local", Limit.none().perNode(PER_NODE));
    static final JobType<Work> KEYED = type("keyed", Limit.none().perExclusion(PER_KEY));
    static final JobType<Work> RATED = type("rated", Limit.none().rate(PER_SECOND, Duration.ofSeconds(1)));
    static final JobType<Work> STEP = type("step", Limit.none());

    private FlowNodeMain() {}

    /** Takes a JDBC URL and the file to note runs in. */
    public static void main(String[] args) throws Exception {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(args[0]);
        Tockwork.Builder<Connection> builder = Tockwork.builder(JdbcStore.of(pool));
        // A stream, because an interrupt would close a channel; unbuffered, so that it survives SIGKILL.
        OutputStream notes = new FileOutputStream(args[1], true);
        for (JobType<Work> type : List.of(CAPPED, LOCAL, KEYED, RATED, STEP)) {
            builder.handle(type, (work, run) -> {
                long startedAt = Journal.now();
                String start = String.join(" ", run.type(), work.name(), work.exclusion(), Long.toString(startedAt));
                notes.write((start + " 0\n").getBytes(UTF_8));
                try {
                    Thread.sleep(work.millis());
                    return Outcome.done();
                } finally {
                    notes.write((start + " " + Journal.now() + "\n").getBytes(UTF_8));
                }
            });
        }
        builder.build().start();
        System.out.println(NodeMain.READY);
        Thread.currentThread().join();
    }

    private static JobType<Work> type(String name, Limit limit) {
        return JobType.of(name, Work.class).limit(limit);
    }
}
