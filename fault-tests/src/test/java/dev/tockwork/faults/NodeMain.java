package dev.tockwork.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Schedule;
import dev.tockwork.StoreException;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.checker.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;

/** What each child JVM runs. It takes {@link Gate} commands on standard input. */
final class NodeMain {
    static final String READY = "node is ready";
    static final String CLOSING = "node is closing";

    /** What the driver can say, besides a {@link Gate.Command}. */
    enum Order {
        /** Prints {@link #clockIsOff}. */
        TELL_TIME,
        STAND_BY,
        RESUME
    }

    /** Which engine to run. */
    enum Engine {
        INTACT,
        WITHOUT_OWNERSHIP_CHECK
    }

    /** A node's place in the cluster, which its replacement inherits. All but one run a Quartz scheduler too. */
    enum Slot {
        JDBC,
        /** Without Quartz. On JDBC where the database has no R2DBC driver. */
        R2DBC,
        SPARE
    }

    private NodeMain() {}

    static String clockIsOff(long minutes) {
        return "the clock is " + minutes + " minutes off";
    }

    /** Takes the cluster's directory, the node's name, a {@link Slot}, a URL, its release's kind and an {@link Engine}. */
    public static void main(String[] args) throws IOException, SchedulerException {
        stampLogWithTrueTime();
        Path directory = Path.of(args[0]);
        String node = args[1];
        Notebook notebook = new Notebook(directory, node);
        boolean intact = Engine.valueOf(args[5]) == Engine.INTACT;
        Application<?> application = args[3].startsWith("r2dbc:")
                ? new R2dbcApplication(args[3], notebook)
                : new JdbcApplication(args[3], notebook, store -> intact ? store : NoOwnershipCheck.in(store));
        Tockwork tockwork = configure(application, notebook, Kind.valueOf(args[4]))
                .nodeName(node)
                .tags(args[2])
                .build();
        Scheduler quartz = application instanceof JdbcApplication jdbc && Slot.valueOf(args[2]) != Slot.R2DBC
                ? Quartz.node(directory.getFileName().toString(), node, jdbc.pool, notebook)
                : null;
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(tockwork, quartz, notebook.gate)));
        startPersistently(tockwork, quartz);
        System.out.println(READY);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.equals(Order.TELL_TIME.name())) {
                System.out.println(clockIsOff(Math.round((Clock.micros(Instant.now()) - Clock.now()) / 60e6)));
            } else if (line.equals(Order.STAND_BY.name())) {
                standBy(tockwork, quartz);
            } else if (line.equals(Order.RESUME.name())) {
                start(tockwork, quartz);
            } else {
                notebook.gate.obey(line);
            }
        }
    }

    /** As a supervisor would. On a crowded machine, a cold JVM can outlast the server's patience with a transaction. */
    private static void startPersistently(Tockwork tockwork, Scheduler quartz) throws SchedulerException {
        for (int tries = 1; ; tries++) {
            try {
                start(tockwork, quartz);
                return;
            } catch (StoreException | IllegalStateException | SchedulerException e) {
                if (tries == 3) {
                    throw e;
                }
                System.out.println("node could not start: " + e);
            }
        }
    }

    private static void start(Tockwork tockwork, Scheduler quartz) throws SchedulerException {
        tockwork.start();
        if (quartz != null) {
            quartz.start();
        }
    }

    private static void standBy(Tockwork tockwork, Scheduler quartz) throws SchedulerException {
        tockwork.standby();
        if (quartz != null) {
            quartz.standby();
        }
    }

    private static void stampLogWithTrueTime() {
        System.setErr(new PrintStream(System.err, true, UTF_8) {
            @Override
            public void println(String line) {
                super.println(Clock.now() + " " + line);
            }
        });
    }

    private static <C> Tockwork.Builder<C> configure(Application<C> application, Notebook notebook, Kind release) {
        Tockwork.Builder<C> builder = application
                .builder()
                .shutdownGrace(Duration.ofSeconds(5))
                .schedule(fixedRate(Kind.RATE_QUEUED).overlap(Overlap.QUEUE))
                .schedule(fixedRate(Kind.RATE_OVERLAPPING).overlap(Overlap.ALLOW))
                .schedule(schedule(Kind.FIXED_DELAY, Timing.fixedDelay(Kind.PERIOD)));
        for (Kind kind : Kind.values()) {
            boolean otherRelease = (kind == Kind.BLUE || kind == Kind.GREEN) && kind != release;
            if (Misbehaviour.KINDS.contains(kind)) {
                builder.handle(Work.typeOf(kind), new Misbehaviour(notebook, application)::handle);
            } else if (!kind.isQuartz() && !otherRelease) {
                application.handle(builder, kind);
            }
        }
        return builder;
    }

    private static Schedule fixedRate(Kind kind) {
        return schedule(kind, Timing.every(Kind.PERIOD)).start(Instant.EPOCH).missed(Missed.runAll(Duration.ofDays(1)));
    }

    private static Schedule schedule(Kind kind, Timing timing) {
        int millis = kind == Kind.RATE_OVERLAPPING ? 700 : 10;
        return Schedule.of(kind.name(), timing, new Work(kind.name(), millis, null).as(kind));
    }

    /** Quartz's shutdown has no grace period, so its held runs are let go. */
    private static void close(Tockwork tockwork, Scheduler quartz, Gate gate) {
        System.out.println(CLOSING);
        try {
            if (quartz != null) {
                quartz.standby();
            }
            tockwork.close();
            gate.obey(Gate.Command.RELEASE.name());
            if (quartz != null) {
                quartz.shutdown(true);
            }
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }
}
