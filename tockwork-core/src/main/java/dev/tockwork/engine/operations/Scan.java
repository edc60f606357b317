package dev.tockwork.engine.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.Page;
import dev.tockwork.engine.Checks;
import dev.tockwork.engine.rules.ErrorText;
import dev.tockwork.engine.rules.Json;
import dev.tockwork.spi.Inspection.Position;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page by walking indexes, one after another, and filtering their rows here. That keeps the cost of a call
 * bounded whatever the filter, and makes text match in the same way on every database.
 */
final class Scan<R> {
    /** How many rows one page may look at. */
    static final int BUDGET = 5000;

    private static final int LONGEST_CURSOR = 4000;

    /** One index. Fewer rows than the limit mean that it has no more. */
    interface Leg<R> {
        CompletableFuture<List<R>> read(@Nullable Position after, int limit);
    }

    record Cursor(int leg, @Nullable Position after) {
        String text() {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(Json.write(this).getBytes(UTF_8));
        }

        static Cursor parse(String text, int legs) {
            String refusal = "The cursor is not the next() of a page of this list";
            if (text.length() > LONGEST_CURSOR) {
                throw new IllegalArgumentException(refusal);
            }
            try {
                Cursor cursor = Json.read(new String(Base64.getUrlDecoder().decode(text), UTF_8), Cursor.class);
                Position after = cursor.after;
                if (cursor.leg >= 0
                        && cursor.leg < legs
                        && (after == null
                                || after.name().concat(after.tag()).codePoints().allMatch(ErrorText::storable))) {
                    return cursor;
                }
            } catch (RuntimeException e) {
                throw new IllegalArgumentException(refusal, e);
            }
            throw new IllegalArgumentException(refusal);
        }
    }

    private final List<Leg<R>> legs;
    private final Function<R, Position> position;
    private final Predicate<R> wanted;
    private final List<R> found = new ArrayList<>();
    private int budget = BUDGET;

    Scan(List<Leg<R>> legs, Function<R, Position> position, Predicate<R> wanted) {
        this.legs = legs;
        this.position = position;
        this.wanted = wanted;
    }

    CompletableFuture<Page<R>> page(@Nullable String cursor, int limit) {
        Checks.page("limit", limit);
        // The extra row tells whether there is a next page.
        return read(cursor == null ? new Cursor(0, null) : Cursor.parse(cursor, legs.size()), limit + 1, limit);
    }

    private CompletableFuture<Page<R>> read(Cursor from, int chunk, int limit) {
        if (from.leg == legs.size() || budget == 0) {
            return Stages.of(new Page<>(List.copyOf(found), from.leg == legs.size() ? null : from.text()));
        }
        int asked = Math.min(chunk, budget);
        return legs.get(from.leg).read(from.after, asked).thenCompose(rows -> {
            budget -= rows.size();
            Position passed = from.after;
            for (R row : rows) {
                if (wanted.test(row)) {
                    if (found.size() == limit) {
                        return Stages.of(new Page<>(List.copyOf(found), new Cursor(from.leg, passed).text()));
                    }
                    found.add(row);
                }
                passed = position.apply(row);
            }
            return rows.size() < asked
                    ? read(new Cursor(from.leg + 1, null), limit + 1 - found.size(), limit)
                    : read(new Cursor(from.leg, passed), Math.min(4 * chunk, 1000), limit);
        });
    }

    static <R, T> Page<T> map(Page<R> page, Function<R, T> item) {
        return new Page<>(page.items().stream().map(item).toList(), page.next());
    }

    static long id(@Nullable Position position, long first) {
        return position == null ? first : position.id();
    }

    static String name(@Nullable Position position) {
        return position == null ? "" : position.name();
    }

    /** A filter's null matches anything. */
    static boolean is(@Nullable Object wanted, @Nullable Object value) {
        return wanted == null || wanted.equals(value);
    }

    static boolean mentions(@Nullable String search, @Nullable String... texts) {
        if (search == null) {
            return true;
        }
        String wanted = search.toUpperCase(Locale.ROOT);
        return Stream.of(texts)
                .anyMatch(text -> text != null && text.toUpperCase(Locale.ROOT).contains(wanted));
    }
}
