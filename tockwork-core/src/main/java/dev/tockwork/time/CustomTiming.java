package dev.tockwork.time;

import dev.tockwork.TimingKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;

/** See {@link Timing#custom}. */
public record CustomTiming(String kind, String config) implements Recurrence {
    private static final Memo<String, TimingKind> KINDS = new Memo<>();

    public CustomTiming {
        KINDS.get(kind, CustomTiming::find).validate(Objects.requireNonNull(config, "config"));
    }

    private static TimingKind find(String name) {
        List<TimingKind> all = ServiceLoader.load(TimingKind.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        List<TimingKind> named =
                all.stream().filter(kind -> kind.name().equals(name)).toList();
        if (named.isEmpty()) {
            throw new IllegalArgumentException("No timing kind is named '" + name + "'. ServiceLoader finds "
                    + English.list(all.stream().map(TimingKind::name).toList()) + " for " + TimingKind.class.getName());
        }
        if (named.size() > 1) {
            throw new IllegalArgumentException("More than one timing kind is named '" + name + "': "
                    + English.list(named.stream()
                            .map(kind -> kind.getClass().getName())
                            .toList()));
        }
        return named.get(0);
    }

    @Override
    public Firings from(Instant start) {
        TimingKind provider = KINDS.get(kind, CustomTiming::find);
        return time -> {
            Instant next = provider.next(config, start, time).orElse(null);
            if (next != null && !next.isAfter(time)) {
                throw new IllegalStateException(
                        "The timing kind '" + kind + "' returned " + next + ", which is not later than " + time);
            }
            return next == null || next.isAfter(Times.LATEST) ? null : Times.roundUp(next, ChronoUnit.MICROS);
        };
    }

    @Override
    public String describe() {
        return KINDS.get(kind, CustomTiming::find).describe(config);
    }
}
