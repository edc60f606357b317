package dev.tockwork.time;

import static dev.tockwork.time.Times.NEVER;

import dev.tockwork.Calendar;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The inside of a {@link Calendar}: a time is excluded if any part excludes it. */
public record Exclusions(List<Exclusion> parts) implements Calendar {
    static final Exclusions NONE = new Exclusions(List.of());

    public Exclusions {
        parts = parts.stream().distinct().toList();
    }

    public static Exclusions of(Exclusion part) {
        return new Exclusions(List.of(part));
    }

    static Exclusions union(List<Calendar> calendars) {
        if (calendars.size() == 1) {
            return (Exclusions) calendars.get(0);
        }
        return new Exclusions(calendars.stream()
                .flatMap(calendar -> ((Exclusions) calendar).parts.stream())
                .toList());
    }

    @Override
    public Calendar plus(Calendar other) {
        return union(List.of(this, other));
    }

    @Override
    public boolean excludes(Instant time) {
        long second = Times.clamp(time).getEpochSecond();
        return until(second) > second;
    }

    @Override
    public String describe() {
        return "Excludes "
                + (parts.isEmpty()
                        ? "nothing"
                        : parts.stream().map(Exclusion::describe).collect(Collectors.joining("; ")));
    }

    /** As {@link Exclusion#until}. */
    long until(long second) {
        long until = second;
        for (Exclusion part : parts) {
            until = Math.max(until, part.until(second));
        }
        return until;
    }

    /** The first allowed epoch second at or after {@code second}, or {@link Times#NEVER}. */
    long firstAllowed(long second, Search search) {
        for (long at = second, until; search.goesOnTo(at); at = until) {
            until = until(at);
            if (until == at) {
                return at;
            }
        }
        return NEVER;
    }

    @Nullable
    Instant firstAllowed(Instant time, Search search) {
        long second = firstAllowed(time.getEpochSecond(), search);
        return second == NEVER ? null : Times.max(time, Instant.ofEpochSecond(second));
    }

    /** Where the excluded stretch that holds {@code second} began, or {@code floor} if that was earlier. */
    long beginning(long second, long floor) {
        Search search = new Search();
        long known = second;
        long stride = 1;
        // Parts only look forwards, so stride back, doubling until a stride finds allowed time and halving from then
        // on.
        boolean growing = true;
        while (stride > 0 && known > floor) {
            long from = Math.max(floor, known - stride);
            if (excludesAll(from, known, search)) {
                known = from;
            } else {
                growing = false;
            }
            stride = growing ? stride * 2 : stride / 2;
        }
        return known;
    }

    private boolean excludesAll(long from, long to, Search search) {
        for (long at = from, until; at < to; at = until) {
            until = until(at);
            if (until == at || !search.goesOnTo(at)) {
                return false;
            }
        }
        return true;
    }
}
