package dev.tockwork.server;

import dev.tockwork.TimingKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Fires once, so many days after the start. */
public final class AfterDays implements TimingKind {
    @Override
    public String name() {
        return "after-days";
    }

    @Override
    public Optional<Instant> next(String days, Instant start, Instant after) {
        return Optional.of(start.plus(Duration.ofDays(Long.parseLong(days)))).filter(after::isBefore);
    }
}
