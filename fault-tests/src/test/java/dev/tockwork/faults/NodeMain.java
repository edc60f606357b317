package dev.tockwork.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Missed;
import dev.tockwork.Outcome;
import dev.tockwork.Overlap;
import dev.tockwork.Run;
import dev.tockwork.Schedule;
import dev.tockwork.StoreException;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace;
import dev.tockwork.checker.Trace.End;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Store;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The application that each child JVM runs. It takes {@link Gate} commands on standard input. */
final class NodeMain {
    static final String READY = "node is ready";
    static final String CLOSING = "node is closing";
    static final int HALT_STATUS = 66;

    /** Which engine to run. */
    enum Engine {
        INTACT,
        WITHOUT_OWNERSHIP_CHECK
    }

    private final String node;
    private final Journal journal;
    private final Gate gate = new Gate();

    private NodeMain(String node, Path directory) {
        this.node = node;
        journal = new Journal(directory, node);
    }

    /** Takes the node's name, the journals' directory, a JDBC URL and an {@link Engine}. */
    public static void main(String[] args) {
        NodeMain main = new NodeMain(args[0], Path.of(args[1]));
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(args[2]);
        Store<Connection> store = JdbcStore.of(pool);
        Tockwork tockwork = main.build(Engine.valueOf(args[3]) == Engine.INTACT ? store : NoOwnershipCheck.in(store));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println(CLOSING);
            tockwork.close();
        }));
        tockwork.start();
        System.out.println(READY);
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(main.gate::obey);
    }

    private Tockwork build(Store<Connection> store) {
        Tockwork.Builder<Connection> builder = Tockwork.builder(store)
                .nodeName(node)
                .shutdownGrace(Duration.ofSeconds(5))
                .schedule(fixedRate(Kind.RATE_QUEUED).overlap(Overlap.QUEUE))
                .schedule(fixedRate(Kind.RATE_OVERLAPPING).overlap(Overlap.ALLOW))
                .schedule(schedule(Kind.FIXED_DELAY, Timing.fixedDelay(Kind.PERIOD)));
        for (Kind kind : Kind.values()) {
            if (kind == Kind.TRANSACTIONAL) {
                builder.handleInTransaction(Work.typeOf(kind), this::handle);
            } else {
                builder.handle(Work.typeOf(kind), (work, run) -> handle(work, run, null));
            }
        }
        return builder.build();
    }

    private static Schedule fixedRate(Kind kind) {
        return schedule(kind, Timing.every(Kind.PERIOD)).start(Instant.EPOCH).missed(Missed.runAll(Duration.ofDays(1)));
    }

    private static Schedule schedule(Kind kind, Timing timing) {
        int millis = kind == Kind.RATE_OVERLAPPING ? 700 : 10;
        return Schedule.of(kind.name(), timing, new Work(kind.name(), millis, null).as(kind));
    }

    private Outcome handle(Work work, Run run, Connection transaction) throws Exception {
        long startedAt = Journal.now();
        Kind kind = Kind.valueOf(run.type());
        long scheduledAt =
                run.firing().map(firing -> Journal.micros(firing.scheduledAt())).orElse(0L);
        String name = kind.isSchedule() ? work.name() + "@" + scheduledAt : work.name();
        Optional<Gate.Hold> hold = gate.holdFor(kind, name);
        Trace trace = new Trace(
                node,
                kind,
                name,
                run.jobId(),
                run.token(),
                run.attempt(),
                work.exclusion(),
                scheduledAt,
                hold.isPresent(),
                startedAt,
                0,
                End.UNFINISHED);
        journal.append(trace);
        End end = End.FAILED;
        try {
            if (kind == Kind.TRANSACTIONAL) {
                writeEffects(trace, run, transaction);
            }
            Thread.sleep(work.millis());
            if (hold.isPresent()) {
                hold.get().await();
            }
            if (kind == Kind.HALTING) {
                Runtime.getRuntime().halt(HALT_STATUS);
            }
            if (kind == Kind.RETRYING && run.attempt() <= 2) {
                throw new IllegalStateException("fails on purpose");
            }
            end = End.DONE;
            return Outcome.done();
        } catch (InterruptedException | SQLException | StoreException e) {
            end = run.isCancelled() ? End.INTERRUPTED : End.BROKEN;
            throw e;
        } finally {
            journal.append(trace.ended(Journal.now(), end));
        }
    }

    private static void writeEffects(Trace trace, Run run, Connection transaction) throws SQLException {
        try (PreparedStatement insert = transaction.prepareStatement("INSERT INTO effects VALUES (?, ?)")) {
            insert.setString(1, trace.name());
            insert.setLong(2, trace.token());
            insert.executeUpdate();
        }
        run.client().enqueue(new Work(trace.childName(), 0, null).as(Kind.CHILD));
    }
}
