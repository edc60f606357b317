package dev.tockwork.time;

import dev.tockwork.Calendar;
import dev.tockwork.Timing;
import dev.tockwork.time.Recurrence.Firings;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The firings of one schedule: its timing between a start and an end, with its calendars applied. Immutable, and a pure
 * function of its arguments. Firings are in whole microseconds, and no later than the year 9999.
 */
public final class Timetable {
    private final Instant start;
    private final Instant end;
    private final Exclusions exclusions;
    private final boolean followsCompletion;
    private final Firings firings;

    /**
     * @param end the last instant at which it may fire, or null
     * @param moveExcluded whether an excluded firing moves rather than being skipped. One on an excluded day moves to
     *     the same local time on the next allowed day. One at an excluded time of day waits for the first allowed
     *     instant, as does a fixed delay in every case.
     */
    public Timetable(
            Timing timing, Instant start, @Nullable Instant end, List<Calendar> calendars, boolean moveExcluded) {
        Recurrence recurrence = (Recurrence) timing;
        this.start = Times.roundUp(Times.clamp(start), ChronoUnit.MICROS);
        this.end = end == null ? Times.LATEST : Times.clamp(end);
        this.exclusions = calendars.isEmpty() ? Exclusions.NONE : Exclusions.union(calendars);
        this.followsCompletion = timing instanceof FixedDelay;
        Firings original = recurrence.from(this.start);
        if (exclusions.parts().isEmpty()) {
            this.firings = original;
        } else if (followsCompletion) {
            this.firings = time -> firstAllowed(original.after(time));
        } else if (moveExcluded) {
            this.firings = moving(original, recurrence.zone());
        } else {
            this.firings = time -> skipping(original, time);
        }
    }

    /** The first firing at or after the start. */
    public Optional<Instant> first() {
        return next(Times.justBefore(start));
    }

    /**
     * The first firing strictly later than {@code after}. For a fixed delay, {@code after} is when the last run ended.
     *
     * @throws IllegalStateException if a custom kind returns a time that is not later
     */
    public Optional<Instant> next(Instant after) {
        if (!after.isBefore(end)) {
            return Optional.empty();
        }
        Instant firing =
                firings.after(after.isBefore(start) ? Times.justBefore(start) : after.truncatedTo(ChronoUnit.MICROS));
        return firing == null || firing.isAfter(end) ? Optional.empty() : Optional.of(firing);
    }

    /** Whether each firing is counted from the end of the run before it. */
    public boolean followsCompletion() {
        return followsCompletion;
    }

    /** A delay in whole milliseconds, from zero up to but not including {@code max}, that depends only on the name. */
    public static Duration jitter(String scheduleName, Duration max) {
        if (max.isNegative()) {
            throw new IllegalArgumentException("Jitter cannot be negative, but is " + max);
        }
        // FNV-1a, then SplitMix64's finalizer so that similar names end far apart. Nodes of all versions must agree.
        long hash = 0xCBF29CE484222325L;
        for (int i = 0; i < scheduleName.length(); i++) {
            hash = (hash ^ scheduleName.charAt(i)) * 0x100000001B3L;
        }
        hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
        return Duration.ofMillis(Long.remainderUnsigned(hash ^ (hash >>> 31), Math.max(1, max.toMillis())));
    }

    private @Nullable Instant skipping(Firings original, Instant time) {
        Search search = new Search();
        Instant firing = original.after(time);
        while (firing != null && !firing.isAfter(end)) {
            Instant allowed = exclusions.firstAllowed(firing, search);
            if (allowed == null || allowed.equals(firing)) {
                return allowed;
            }
            firing = original.after(Times.justBefore(allowed));
        }
        return null;
    }

    private Firings moving(Firings original, @Nullable ZoneId zone) {
        List<Exclusion> days = exclusions.parts().stream()
                .filter(part -> part.dayZone() != null)
                .toList();
        Firings moved = days.isEmpty() ? original : new MovedFirings(original, start, new Exclusions(days), zone);
        if (days.size() == exclusions.parts().size()) {
            return moved;
        }
        return time -> {
            Instant from = time;
            if (exclusions.excludes(time)) {
                // A firing from earlier in this excluded stretch is still waiting for its end.
                long beginning = exclusions.beginning(time.getEpochSecond(), start.getEpochSecond());
                from = Times.justBefore(Times.max(start, Instant.ofEpochSecond(beginning)));
            }
            Instant firing = moved.after(from);
            return firing == null ? null : firstAllowed(Times.max(firing, time));
        };
    }

    private @Nullable Instant firstAllowed(@Nullable Instant time) {
        return time == null ? null : exclusions.firstAllowed(time, new Search());
    }
}
