package dev.tockwork.web.api;

import dev.tockwork.Change;
import dev.tockwork.Page;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.Values;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** How every controller answers. Bodies are bytes, which both web stacks send as they are. */
abstract class Endpoints {
    private static final int DEFAULT_PAGE = 50;

    /** Being the controller's own, this goes before any advice of the application's. */
    @ExceptionHandler
    ResponseEntity<byte[]> refuse(Exception failure) {
        Problem problem = Problem.of(failure);
        return ResponseEntity.status(problem.status())
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problem.body());
    }

    static ResponseEntity.BodyBuilder json(int status) {
        return ResponseEntity.status(status)
                .contentType(MediaType.APPLICATION_JSON)
                .cacheControl(CacheControl.noStore());
    }

    static CompletionStage<ResponseEntity<byte[]>> ok(CompletionStage<?> result) {
        return result.thenApply(value -> json(200).body(Json.write(value == null ? Map.of() : value)));
    }

    /** A list is wrapped, so that all lists look like a page. */
    static CompletionStage<ResponseEntity<byte[]>> items(CompletionStage<?> list) {
        return ok(list.thenApply(items -> Map.of("items", items)));
    }

    interface Pager<T> {
        CompletionStage<Page<T>> page(@Nullable String cursor, int limit);
    }

    /** Reads the whole query, and so refuses an unknown parameter, before it asks for the page. */
    static <T> CompletionStage<Page<T>> page(Call call, Function<Fields, Pager<T>> filtered) {
        record Request<T>(Pager<T> pager, @Nullable String cursor, int limit) {}
        Request<T> request = call.query(query -> new Request<>(
                filtered.apply(query),
                query.text("cursor").orElse(null),
                query.value("limit", Values::integer).orElse(DEFAULT_PAGE)));
        return request.pager().page(request.cursor(), request.limit());
    }

    static <T> T found(Optional<T> value, String what) {
        return value.orElseThrow(() -> absent(what));
    }

    static Problem absent(String what) {
        return new Problem(404, "There is no " + what);
    }

    /** Fails unless the change was made. */
    static CompletionStage<Map<String, Change>> changed(CompletionStage<Change> stage, String what) {
        return stage.thenApply(change -> switch (change) {
            case APPLIED, MAY_STILL_RUN -> Map.of("result", change);
            case NOT_FOUND -> throw absent(what);
            case WRONG_STATE ->
                throw new Problem(
                        409,
                        "Only a failed job can be retried or discarded, and only another cancelled or rescheduled");
            case KEY_TAKEN -> throw new Problem(409, "Another job has taken this job's key");
        });
    }
}
