package dev.tockwork.sql;

import dev.tockwork.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Runs statements. Its futures fail with a {@link StoreException} from {@link SqlErrors}. */
public interface Session {
    /**
     * Runs a statement once for each set of arguments, and reads all the rows that it returns. An argument is a {@code
     * Long}, {@code String} or {@code Boolean}, an array of one of these, or that class itself for a null.
     */
    <R> CompletableFuture<List<R>> run(String sql, List<Object[]> arguments, Function<Row, R> reader);

    /** Runs statements that have no parameters. */
    CompletableFuture<Void> script(String sql);
}
