package dev.tockwork.sql;

import dev.tockwork.StoreException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a database's errors by what can be done about them. */
public final class SqlErrors {
    private SqlErrors() {}

    /** From the SQLSTATE or, for SQLite, which has none, from the result code. */
    public static StoreException of(@Nullable String state, int code, Throwable cause) {
        return new StoreException(state == null ? ofSqlite(code) : ofState(state), cause.getMessage(), cause);
    }

    private static StoreException.Kind ofState(String state) {
        // Our unique indexes are there to settle races, so a violation is a race lost.
        if (state.startsWith("40") || state.equals("23505")) {
            return StoreException.Kind.CONFLICT;
        }
        // Bad data, a constraint, a size limit, or a trigger's error.
        return Stream.of("22", "23", "54", "P0").anyMatch(state::startsWith)
                ? StoreException.Kind.REJECTED
                : StoreException.Kind.UNAVAILABLE;
    }

    private static StoreException.Kind ofSqlite(int code) {
        return switch (code & 0xFF) {
            case 5, 6 -> StoreException.Kind.BUSY;
            case 18, 19, 20 -> StoreException.Kind.REJECTED;
            default -> StoreException.Kind.UNAVAILABLE;
        };
    }
}
