package dev.tockwork.server.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.Statistics;
import dev.tockwork.Tockwork;
import dev.tockwork.server.work.IdempotencyKeys;
import dev.tockwork.web.json.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that works on the database itself, and so also while no server runs. */
abstract class DatabaseCommand extends Subcommand {
    private static final int PAGE = 1000;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    private Database database = new Database();

    abstract int run(Tockwork tockwork, Operations operations);

    @Override
    public final Integer call() {
        try (HikariDataSource pool = database.openExisting(environment());
                Tockwork tockwork = Tockwork.builder(database.store(pool))
                        .verifySchemaOnly()
                        .interceptor(new IdempotencyKeys(type -> true))
                        .build()) {
            return run(tockwork, tockwork.operations().as(System.getProperty("user.name") + " (command line)"));
        }
    }

    /** Prints the result of a change. */
    void report(Object result, String sentence) {
        if (json) {
            terminal().json(result);
        } else {
            terminal().line(sentence);
        }
    }

    /** Follows the pages, which may be short, until there are {@code limit} items or no more. */
    static <T> Page<T> gather(int limit, BiFunction<@Nullable String, Integer, CompletionStage<Page<T>>> pages) {
        List<T> items = new ArrayList<>();
        String cursor = null;
        do {
            Page<T> page = Operations.await(pages.apply(cursor, Math.min(limit - items.size(), PAGE)));
            items.addAll(page.items());
            cursor = page.next();
        } while (cursor != null && items.size() < limit);
        return new Page<>(items, cursor);
    }

    /** A mistyped type would otherwise be changed with success, and with no effect. */
    static void requireType(Tockwork tockwork, String name) {
        Statistics statistics = tockwork.statistics();
        if (!statistics.moreTypes()
                && statistics.types().stream().noneMatch(known -> known.type().equals(name))
                && !tockwork.limits().list().pauses().containsKey(name)) {
            throw new IllegalArgumentException("The type '" + name + "' has no jobs, no live node and no pause");
        }
    }

    static IllegalArgumentException noSchedule(Operations operations, String name) {
        List<String> names = Operations.await(operations.schedules(ScheduleFilter.all(), null, PAGE)).items().stream()
                .map(ScheduleInfo::name)
                .toList();
        String hint = Spelling.hint(name, names);
        return new IllegalArgumentException(
                "There is no schedule named '" + name + "'" + (hint.endsWith("?") ? "; " + hint : ""));
    }
}
