package dev.tockwork.time;

import dev.tockwork.Cron;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cron pattern in a zone. */
public final class CronTiming implements Cron, Recurrence {
    private final Dialect dialect;
    private final String expression;
    private final ZoneId zone;
    private final CronPattern pattern;
    private final SteadyOffsets offsets;

    public CronTiming(Dialect dialect, String expression, ZoneId zone) {
        this.dialect = Objects.requireNonNull(dialect, "dialect");
        this.expression = CronParser.normalize(expression);
        this.zone = Objects.requireNonNull(zone, "zone");
        this.pattern = CronParser.parse(dialect, this.expression);
        this.offsets = SteadyOffsets.of(zone);
    }

    @Override
    public Optional<Instant> next(Instant after) {
        Instant firing = after(Times.clamp(after));
        return firing == null || firing.isAfter(Times.LATEST) ? Optional.empty() : Optional.of(firing);
    }

    @Override
    public Firings from(Instant start) {
        return this::after;
    }

    private @Nullable Instant after(Instant time) {
        int offset = offsets.at(time.getEpochSecond());
        if (offset != SteadyOffsets.UNSTEADY) {
            long local = pattern.applyAsLong(time.getEpochSecond() + offset + 1);
            if (local == Times.NEVER) {
                return null;
            }
            int offsetThen = offsets.at(local - offset);
            if (offsetThen != SteadyOffsets.UNSTEADY) {
                return Instant.ofEpochSecond(local - offsetThen);
            }
        }
        return pattern.hours() == CronPattern.ALL_HOURS
                ? WallClock.nextShown(pattern, zone, time)
                : WallClock.nextOnce(pattern, zone, time);
    }

    /** The time that this cron covers when it stands in a calendar: unix has no seconds, so it covers whole minutes. */
    CronPattern coverage() {
        return dialect == Dialect.UNIX ? pattern.withAllSeconds() : pattern;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public String expression() {
        return expression;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public String describe() {
        return English.sentence(English.in(CronEnglish.describe(pattern), zone));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronTiming that
                && dialect == that.dialect
                && expression.equals(that.expression)
                && zone.equals(that.zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(dialect.name(), expression, zone);
    }

    @Override
    public String toString() {
        return CronParser.name(dialect) + " cron '" + expression + "' in " + zone;
    }
}
