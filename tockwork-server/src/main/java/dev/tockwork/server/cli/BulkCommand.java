package dev.tockwork.server.cli;

import dev.tockwork.Change;
import dev.tockwork.JobFilter;
import dev.tockwork.Operations;
import dev.tockwork.Operations.Bulk;
import dev.tockwork.Tockwork;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Changes jobs, by their ids or all that match. */
abstract class BulkCommand extends DatabaseCommand {
    @Command(name = "retry", description = "Make failed jobs due now, with all their retries back.")
    static final class Retry extends BulkCommand {
        Retry() {
            super("Retried", "had not failed", Operations::retry, Operations::retry);
        }
    }

    @Command(name = "cancel", description = "Cancel jobs that are waiting or running.")
    static final class Cancel extends BulkCommand {
        Cancel() {
            super("Cancelled", "had failed, and can be discarded", Operations::cancel, Operations::cancel);
        }
    }

    @Command(name = "discard", description = "Remove failed jobs.")
    static final class Discard extends BulkCommand {
        Discard() {
            super("Discarded", "had not failed, and can be cancelled", Operations::discard, Operations::discard);
        }
    }

    private final String done;
    private final String wrongState;
    private final BiFunction<Operations, Collection<Long>, CompletionStage<Bulk>> byId;
    private final BiFunction<Operations, JobFilter, CompletionStage<Bulk>> byFilter;

    @Parameters(paramLabel = "ID", arity = "0..*", description = "The jobs.")
    private List<Long> ids = new ArrayList<>();

    @Option(names = "--type", paramLabel = "TYPE", description = "All such jobs of this type.")
    private @Nullable String type;

    @Option(names = "--all", description = "All such jobs, of every type.")
    private boolean all;

    BulkCommand(
            String done,
            String wrongState,
            BiFunction<Operations, Collection<Long>, CompletionStage<Bulk>> byId,
            BiFunction<Operations, JobFilter, CompletionStage<Bulk>> byFilter) {
        this.done = done;
        this.wrongState = wrongState;
        this.byId = byId;
        this.byFilter = byFilter;
    }

    @Override
    int run(Tockwork tockwork, Operations operations) {
        if ((ids.isEmpty() ? 0 : 1) + (type == null ? 0 : 1) + (all ? 1 : 0) != 1) {
            throw misuse("Give one of: ids, --type and --all");
        }
        if (type != null) {
            requireType(tockwork, type);
        }
        Bulk bulk = Operations.await(
                ids.isEmpty() ? byFilter.apply(operations, JobFilter.all().type(type)) : byId.apply(operations, ids));
        StringBuilder text =
                new StringBuilder(done + " " + bulk.changed() + (bulk.changed() == 1 ? " job." : " jobs."));
        new TreeMap<>(bulk.results())
                .forEach((change, count) -> text.append(
                        switch (change) {
                            case APPLIED -> "";
                            case MAY_STILL_RUN -> " " + count + " had been claimed, and will be stopped if running.";
                            case NOT_FOUND -> " " + count + " had finished, or never existed.";
                            case WRONG_STATE -> " " + count + " " + wrongState + ".";
                            case KEY_TAKEN -> " " + count + " had a key that another job has taken.";
                        }));
        report(bulk, text.toString());
        long refused = bulk.count(Change.NOT_FOUND) + bulk.count(Change.WRONG_STATE) + bulk.count(Change.KEY_TAKEN);
        return refused == 0 ? Cli.OK : Cli.REFUSED;
    }
}
