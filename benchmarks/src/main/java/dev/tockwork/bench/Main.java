package dev.tockwork.bench;

import static java.util.stream.Collectors.joining;

import dev.tockwork.bench.contestants.Contestants;
import dev.tockwork.bench.harness.Lab;
import dev.tockwork.bench.harness.Reading;
import dev.tockwork.bench.harness.Report;
import dev.tockwork.bench.harness.Scenario;
import dev.tockwork.bench.harness.Sql;
import dev.tockwork.bench.harness.Steal;
import dev.tockwork.bench.harness.Trial;
import dev.tockwork.bench.matrix.Matrix;
import dev.tockwork.testing.Postgres;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The driver: runs the chosen trials one at a time, with progress on standard error and the report on standard output. */
public final class Main implements Callable<Integer> {
    private static final int DEFAULT_ROUNDS = 3;

    @CommandLine.Mixin
    private final Options options = new Options();

    private final Report report = new Report();
    private boolean failed;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .addSubcommand(new Matrix())
                .addSubcommand(new Chart())
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    System.err.println(e.getMessage());
                    return CommandLine.ExitCode.USAGE;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws SQLException {
        List<Scenario> scenarios = options.chosenScenarios();
        // The embedded server removes itself when this JVM exits.
        String url = options.url != null
                ? options.url
                : Postgres.start(Lab.POSTGRES_SETTINGS).newDatabase();
        String environment = describe(url);
        System.err.println(environment);
        for (Scenario scenario : scenarios) {
            for (int round = 1; round <= (options.rounds != null ? options.rounds : DEFAULT_ROUNDS); round++) {
                for (String scheduler : order(scenario.plan(), round)) {
                    run(scenario, scheduler, round, url);
                }
            }
        }
        System.out.print(environment + "\n\n" + report.markdown());
        return failed ? 1 : 0;
    }

    /** Every other round runs backwards, so that a drift in the machine's speed favours nobody. */
    private List<String> order(Scenario.Plan plan, int round) {
        List<String> order = new ArrayList<>(plan.repeated());
        if (round == 1 || options.rounds != null) {
            order.addAll(plan.once());
        }
        if (!options.schedulers.isEmpty()) {
            order.retainAll(options.schedulers);
        }
        if (round % 2 == 0) {
            Collections.reverse(order);
        }
        return order;
    }

    private void run(Scenario scenario, String scheduler, int round, String serverUrl) {
        String name = scenario.plan().name();
        int size = sizeFor(scenario.plan(), scheduler);
        long began = System.nanoTime();
        Steal steal = Steal.soFar();
        System.err.printf("%s, round %d, %s%n", name, round, scheduler);
        try (Lab lab = new Lab(serverUrl, NodeMain.class, options.jvmFlags)) {
            Trial trial = new Trial(
                    name,
                    scheduler,
                    round,
                    size,
                    options.seconds,
                    new Trial.Pace(options.duration, options.rate),
                    lab.newDatabase());
            for (Reading reading : scenario.measure(trial, lab)) {
                report.add(name, scheduler, reading);
                System.err.println("  " + reading);
            }
        } catch (Exception e) {
            e.printStackTrace();
            report.note("**Failed:** %s, round %d, %s: %s".formatted(name, round, scheduler, e));
            failed = true;
        }
        System.err.printf(
                "  (took %.0f s, with %.0f%% of processor time stolen)%n",
                (System.nanoTime() - began) / 1e9, steal.percentSince());
    }

    private int sizeFor(Scenario.Plan plan, String scheduler) {
        if (plan.size() == 0) {
            return 0;
        }
        int size = options.size != null ? options.size : plan.size();
        report.note(String.format(Locale.ROOT, "%s: size %,d", plan.name(), size));
        int bound = Contestants.boundOf(scheduler);
        if (options.unbounded || size <= bound) {
            return size;
        }
        report.note(String.format(Locale.ROOT, "%s: %s was given only %,d", plan.name(), scheduler, bound));
        return bound;
    }

    private String describe(String url) throws SQLException {
        try (Sql sql = new Sql(url)) {
            List<String> settings = new ArrayList<>();
            for (String name : new TreeSet<>(Lab.POSTGRES_SETTINGS.keySet())) {
                settings.add(name + "=" + sql.text("SHOW " + name));
            }
            if (settings.contains("fsync=off") || settings.contains("synchronous_commit=off")) {
                throw new IllegalStateException("The server's commits are not durable: " + settings);
            }
            return "Java %s, %d cores, %s %s. PostgreSQL %s (%s). Timed observations last %d s."
                    .formatted(
                            Stream.concat(Stream.of(Runtime.version().toString()), options.jvmFlags.stream())
                                    .collect(joining(" ")),
                            Runtime.getRuntime().availableProcessors(),
                            System.getProperty("os.name"),
                            System.getProperty("os.arch"),
                            sql.text("SHOW server_version"),
                            String.join(", ", settings),
                            options.seconds);
        }
    }
}
