package dev.tockwork.engine.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Job;
import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Schedule;
import dev.tockwork.spi.Micros;
import dev.tockwork.time.TimeJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link Schedule}, but for its name, group and payload. */
record Definition(
        String type,
        int priority,
        @Nullable String exclusion,
        @Nullable String tag,
        Times times,
        Missed.Action missed,
        long missedLimit,
        Overlap overlap,
        boolean enabled) {
    /** All that decides when it fires. */
    record Times(
            JsonNode timing,
            @Nullable Long start,
            @Nullable Long end,
            @Nullable Long maxFirings,
            long jitter,
            List<String> calendars,
            boolean moveExcluded) {}

    static Definition of(Schedule schedule) {
        Job<?> job = schedule.job();
        Times times = new Times(
                TimeJson.write(schedule.timing()),
                schedule.start().map(Micros::of).orElse(null),
                schedule.end().map(Micros::of).orElse(null),
                schedule.maxFirings().orElse(null),
                Micros.of(schedule.jitter()),
                schedule.calendars(),
                schedule.movesExcluded());
        return new Definition(
                job.type().name(),
                job.priority(),
                job.exclusion().orElse(null),
                job.tag().orElse(null),
                times,
                schedule.missed().action(),
                Micros.of(schedule.missed().limit()),
                schedule.overlap(),
                schedule.isEnabled());
    }
}
