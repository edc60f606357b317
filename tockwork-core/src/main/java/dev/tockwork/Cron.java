package dev.tockwork;

import dev.tockwork.time.CronTiming;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A cron expression in a named dialect and an explicit zone.
 *
 * <p>With a restricted hour field it follows the wall clock: times that a clock change skips fire once, at the end of
 * the gap, and a time that happens twice fires the first time only. With all 24 hours it follows elapsed time, and
 * keeps its pace through the change.
 *
 * <p>The factories throw {@link IllegalArgumentException} for an expression that is invalid or can never fire.
 */
public sealed interface Cron extends Timing permits CronTiming {
    /** The ways of writing cron. The same text can mean different days in each, so none is ever guessed. */
    enum Dialect {
        UNIX,
        SPRING,
        QUARTZ
    }

    /** Five fields, or a macro such as {@code @daily}. If both day fields are restricted, either may match. */
    static Cron unix(String expression, ZoneId zone) {
        return of(Dialect.UNIX, expression, zone);
    }

    /** Six fields, seconds first, or a macro. Both day fields must match. Monday is 1. */
    static Cron spring(String expression, ZoneId zone) {
        return of(Dialect.SPRING, expression, zone);
    }

    /** Six fields, seconds first, and an optional year. One day field is {@code ?}. Sunday is 1. */
    static Cron quartz(String expression, ZoneId zone) {
        return of(Dialect.QUARTZ, expression, zone);
    }

    /** For a dialect that is chosen at run time. */
    static Cron of(Dialect dialect, String expression, ZoneId zone) {
        return new CronTiming(dialect, expression, zone);
    }

    /** The first firing strictly later than {@code after}, or empty if none is left. */
    Optional<Instant> next(Instant after);

    Dialect dialect();

    /** The expression with single spaces, names in upper case and macros in lower case. */
    String expression();

    ZoneId zone();
}
