package dev.tockwork.time;

import static dev.tockwork.time.Times.DAY;
import static dev.tockwork.time.Times.NEVER;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts between instants and a zone's local times; the rules for clock changes are all here. A "local second" counts
 * from 1970-01-01T00:00 on the wall clock. A "pattern" gives its first local second at or after the one that it is
 * given, or {@link Times#NEVER}.
 */
final class WallClock {
    private WallClock() {}

    /** A time in a gap becomes the gap's end, and a repeated time its first occurrence. */
    static Instant resolve(LocalDateTime local, ZoneId zone) {
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        if (change == null) {
            return local.toInstant(zone.getRules().getOffset(local));
        }
        return change.isGap() ? change.getInstant() : local.toInstant(change.getOffsetBefore());
    }

    /** The pattern's next firing when each of its local times fires once, as {@link #resolve} places it. */
    static @Nullable Instant nextOnce(LongUnaryOperator pattern, ZoneId zone, Instant after) {
        ZoneRules rules = zone.getRules();
        long from = after.getEpochSecond() + rules.getOffset(after).getTotalSeconds() + 1;
        for (long second = pattern.applyAsLong(from); second != NEVER; second = pattern.applyAsLong(from)) {
            LocalDateTime local = dateTime(second);
            Instant firing = resolve(local, zone);
            if (firing.isAfter(after)) {
                return firing;
            }
            // Only the second pass through repeated times gets here.
            from = localSecond(rules.getTransition(local).getDateTimeBefore());
        }
        return null;
    }

    /** The pattern's next firing when it fires whenever the clock shows one of its times: twice, or not at all. */
    static @Nullable Instant nextShown(LongUnaryOperator pattern, ZoneId zone, Instant after) {
        ZoneRules rules = zone.getRules();
        long from = after.getEpochSecond() + 1;
        while (true) {
            Instant at = Instant.ofEpochSecond(from);
            int offset = rules.getOffset(at).getTotalSeconds();
            long local = pattern.applyAsLong(from + offset);
            long change = nextChange(rules, at);
            if (local != NEVER && local - offset < change) {
                return Instant.ofEpochSecond(local - offset);
            }
            // A pattern that has run out can still be shown again if clocks are about to go back.
            if (local == NEVER && change > from + DAY) {
                return null;
            }
            from = change;
        }
    }

    /**
     * Carries a stretch of local time over to epoch seconds. The stretch is cut at a clock change, after which the
     * clock may show something else.
     *
     * @param localEnd gives the end of the stretch that holds a local second, or that second if none does
     */
    static long endOfStretch(ZoneId zone, long second, LongUnaryOperator localEnd) {
        Instant at = Instant.ofEpochSecond(second);
        int offset = zone.getRules().getOffset(at).getTotalSeconds();
        long end = localEnd.applyAsLong(second + offset) - offset;
        return end == second ? second : Math.min(end, nextChange(zone.getRules(), at));
    }

    static long nextChange(ZoneRules rules, Instant after) {
        ZoneOffsetTransition change = rules.nextTransition(after);
        return change == null ? NEVER : change.toEpochSecond();
    }

    static long nextMidnight(long localSecond) {
        return (Math.floorDiv(localSecond, DAY) + 1) * DAY;
    }

    static LocalDate date(long localSecond) {
        return LocalDate.ofEpochDay(Math.floorDiv(localSecond, DAY));
    }

    static LocalDateTime dateTime(long localSecond) {
        return LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC);
    }

    static long localSecond(LocalDateTime local) {
        return local.toEpochSecond(ZoneOffset.UTC);
    }
}
