package dev.tockwork.sql;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row of a result, valid only during the call that it is passed to. */
public interface Row {
    @Nullable
    Long numberOrNull(String column);

    @Nullable
    String textOrNull(String column);

    boolean flag(String column);

    default long number(String column) {
        return Objects.requireNonNull(numberOrNull(column), column);
    }

    default int integer(String column) {
        return Math.toIntExact(number(column));
    }

    default String text(String column) {
        return Objects.requireNonNull(textOrNull(column), column);
    }
}
