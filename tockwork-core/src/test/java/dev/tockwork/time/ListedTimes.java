package dev.tockwork.time;

import dev.tockwork.TimingKind;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** A user's own kind: the instants listed in its config. With "stuck" it has the classic fault of not moving on. */
public final class ListedTimes implements TimingKind {
    @Override
    public String name() {
        return "listed";
    }

    @Override
    public Optional<Instant> next(String config, Instant start, Instant after) {
        if (config.equals("stuck")) {
            return Optional.of(after);
        }
        return Stream.of(config.split(" ", -1))
                .map(Instant::parse)
                .filter(after::isBefore)
                .findFirst();
    }

    @Override
    public void validate(String config) {
        if (config.isEmpty()) {
            throw new IllegalArgumentException("List at least one time");
        }
    }
}
