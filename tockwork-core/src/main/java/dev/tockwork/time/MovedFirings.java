package dev.tockwork.time;

import static dev.tockwork.time.Times.NEVER;

import dev.tockwork.time.Recurrence.Firings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Firings of which those on an excluded day have moved to the same local time on the next allowed day.
 *
 * <p>Moving changes the order, and a firing from before the time asked about can land after it. So the search begins
 * a little way back and takes the earliest landing. It does not visit each firing: between one midnight or clock change
 * and the next, all firings move alike, so one of them stands for the rest.
 */
final class MovedFirings implements Firings {
    /** Longer than the eight years that can lie between leap days. */
    private static final int MOST_DAYS_BACK = 3_000;

    private final Firings original;
    private final Instant start;
    private final Exclusions days;
    private final List<ZoneId> dayZones;
    private final ZoneId zone;

    /**
     * @param days one or more exclusions, all of whole days
     * @param zone whose local time is kept; null for that of the first exclusion
     */
    MovedFirings(Firings original, Instant start, Exclusions days, @Nullable ZoneId zone) {
        this.original = original;
        this.start = start;
        this.days = days;
        this.dayZones = days.parts().stream()
                .map(part -> Objects.requireNonNull(part.dayZone()))
                .distinct()
                .toList();
        this.zone = zone == null ? dayZones.get(0) : zone;
    }

    @Override
    public @Nullable Instant after(Instant time) {
        Mover mover = new Mover();
        Instant best = null;
        Instant firing = original.after(Times.justBefore(earliestSource(time)));
        while (firing != null && (best == null || firing.isBefore(best))) {
            Landing landing = mover.land(firing);
            if (landing == null) {
                break;
            }
            Instant done = Times.justBefore(Instant.ofEpochSecond(firing.getEpochSecond() + landing.secondsAlike));
            if (landing.time.isAfter(time)) {
                best = best == null ? landing.time : Times.min(best, landing.time);
            } else if (!landing.inGap) {
                done = Times.min(done, firing.plus(Duration.between(landing.time, time)));
            }
            firing = original.after(done);
        }
        return best;
    }

    /** No firing moves past a wholly allowed day, unless a clock change shortens that day; hence two of them. */
    private Instant earliestSource(Instant time) {
        LocalDate day = LocalDate.ofInstant(time, dayZones.get(0));
        Instant from = WallClock.resolve(day.atStartOfDay(), dayZones.get(0));
        for (int back = 1, allowed = 0; allowed < 2 && back <= MOST_DAYS_BACK && from.isAfter(start); back++) {
            Instant to = from;
            from = WallClock.resolve(day.minusDays(back).atStartOfDay(), dayZones.get(0));
            allowed += allowsAll(from.getEpochSecond(), to.getEpochSecond()) ? 1 : 0;
        }
        return Times.max(from, start);
    }

    private boolean allowsAll(long from, long to) {
        for (long at = from; at < to; at += secondsToBoundary(at)) {
            if (days.until(at) > at) {
                return false;
            }
        }
        return true;
    }

    /** Until the next midnight or clock change in any zone that matters. */
    private long secondsToBoundary(long second) {
        long boundary = WallClock.endOfStretch(zone, second, WallClock::nextMidnight);
        for (ZoneId dayZone : dayZones) {
            if (!dayZone.equals(zone)) {
                boundary = Math.min(boundary, WallClock.endOfStretch(dayZone, second, WallClock::nextMidnight));
            }
        }
        return boundary - second;
    }

    /**
     * @param secondsAlike for how long from the firing's own second other firings move by as many days
     * @param inGap whether those all land on this one instant, the end of a gap
     */
    private record Landing(Instant time, long secondsAlike, boolean inGap) {}

    /** The state of one search. */
    private final class Mover {
        private final Search search = new Search();
        private long stretchFrom = NEVER;
        private long stretchTo = NEVER;

        @Nullable
        Landing land(Instant firing) {
            LocalDateTime local = LocalDateTime.ofInstant(firing, zone);
            Instant time = firing;
            long alike = secondsToBoundary(firing.getEpochSecond());
            boolean inGap = false;
            long daysLater = 0;
            for (long allowed; (allowed = firstAllowed(time.getEpochSecond())) != time.getEpochSecond(); ) {
                if (allowed == NEVER) {
                    return null;
                }
                // Leap to near the stretch's end, then go day by day so that its boundary limits `alike`.
                daysLater = Math.max(daysLater + 1, (allowed - firing.getEpochSecond()) / Times.DAY - 2);
                LocalDateTime target = local.plusDays(daysLater);
                time = WallClock.resolve(target, zone);
                long restOfGap =
                        WallClock.localSecond(LocalDateTime.ofInstant(time, zone)) - WallClock.localSecond(target);
                inGap = restOfGap > 0;
                alike = Math.min(alike, inGap ? restOfGap : secondsToBoundary(time.getEpochSecond()));
            }
            return new Landing(time, alike, inGap);
        }

        private long firstAllowed(long second) {
            if (second >= stretchFrom && second < stretchTo) {
                return stretchTo;
            }
            long allowed = days.firstAllowed(second, search);
            if (allowed != second) {
                stretchFrom = second;
                stretchTo = allowed;
            }
            return allowed;
        }
    }
}
