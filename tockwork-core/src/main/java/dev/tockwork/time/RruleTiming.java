package dev.tockwork.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** See {@link Timing#rrule}. */
public record RruleTiming(String rule, ZoneId zone) implements Recurrence {
    private static final Memo<String, Rrule> RULES = new Memo<>();
    private static final Memo<Seeded, RrulePattern> COUNTED = new Memo<>();

    private record Seeded(String rule, LocalDateTime seed) {}

    public RruleTiming {
        Objects.requireNonNull(zone, "zone");
        Ical4j.require("An RRULE");
        rule = RruleParser.normalize(rule);
        RULES.get(rule, RruleParser::parse);
    }

    @Override
    public Firings from(Instant start) {
        Rrule parts = RULES.get(rule, RruleParser::parse);
        LocalDateTime seed = LocalDateTime.ofInstant(Times.roundUp(start, ChronoUnit.SECONDS), zone);
        // Only a rule with COUNT is costly to set up.
        RrulePattern pattern = parts.count() == 0
                ? new RrulePattern(parts, seed)
                : COUNTED.get(new Seeded(rule, seed), key -> new RrulePattern(parts, seed));
        Instant end = parts.end(zone);
        return time -> {
            Instant firing = parts.followsElapsedTime()
                    ? WallClock.nextShown(pattern, zone, time)
                    : WallClock.nextOnce(pattern, zone, time);
            return firing == null || firing.isAfter(end) ? null : firing;
        };
    }

    @Override
    public String describe() {
        return English.sentence(English.in(RruleEnglish.describe(RULES.get(rule, RruleParser::parse)), zone));
    }
}
