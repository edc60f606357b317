package dev.tockwork.sql;

import dev.tockwork.StoreException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs statements. Its futures fail with a {@link StoreException} from {@link SqlErrors}. */
public interface Session {
    /** Ends a statement for which a duplicate key means no rows. H2 has no clause for that, but its transaction goes on. */
    String UNLESS_TAKEN = "/* unless taken */";

    /** Found in each statement that changes rows. */
    Pattern WRITES = Pattern.compile("INSERT|DELETE|MERGE|(?<!FOR )UPDATE");

    /**
     * Runs a statement once for each set of arguments, and reads all the rows that it returns. An argument is a {@code
     * Long}, {@code String} or {@code Boolean}, an array of one of these, or that class itself for a null.
     */
    <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader);

    /**
     * On PostgreSQL, runs a statement in the open transaction after one that sets that up, in one round trip if the driver can.
     * The plan may be kept, since it is only ever used under those settings.
     */
    default <R> CompletableFuture<List<R>> runAfter(
            String opening, String sql, Object[] arguments, Function<Row, R> reader) {
        return script(opening).thenCompose(_ -> run(sql, Collections.singletonList(arguments), reader));
    }

    /** Runs statements that have no parameters. */
    CompletableFuture<Void> script(String sql);

    /** The statements of a script, for a driver that takes only one at a time. */
    static List<String> statementsOf(String script) {
        return Stream.of(script.replaceAll("(?m)^\\s*--.*$", "").split(";\\s*(\\R|\\z)"))
                .map(String::strip)
                .filter(statement -> !statement.isEmpty())
                .toList();
    }
}
