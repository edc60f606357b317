package dev.tockwork.importing;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.schedule.CronSchedule;
import com.github.kagkarlsson.scheduler.task.schedule.CronStyle;
import com.github.kagkarlsson.scheduler.task.schedule.Daily;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import com.github.kagkarlsson.scheduler.task.schedule.Schedule;
import dev.tockwork.Cron;
import dev.tockwork.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns db-scheduler's schedules into timings. */
final class TaskTimings {
    private static final int FIRINGS_COMPARED = 12;

    /** The patterns that have been compared. */
    private final Set<Map.Entry<String, CronStyle>> agreed = new HashSet<>();

    // The schedules have few getters, so their fields are read through their JSON form.
    @JsonIgnoreProperties("type")
    private record CronFields(
            String pattern, ZoneId zoneId, @Nullable CronStyle cronStyle) {}

    @JsonIgnoreProperties("type")
    private record DailyFields(List<LocalTime> times, ZoneId zone) {}

    @JsonIgnoreProperties("type")
    private record DelayFields(Duration duration) {}

    /** Gives more than one only for daily times that no single cron expresses. */
    List<Timing> of(Schedule schedule) {
        if (schedule.getClass() == CronSchedule.class) {
            return List.of(cron(TaskData.JSON.convertValue(schedule, CronFields.class)));
        }
        if (schedule.getClass() == Daily.class) {
            return daily(TaskData.JSON.convertValue(schedule, DailyFields.class));
        }
        if (schedule.getClass() == FixedDelay.class) {
            return List.of(Timing.fixedDelay(TaskData.JSON.convertValue(schedule, DelayFields.class).duration));
        }
        throw new IllegalArgumentException(
                "Its schedule is a " + schedule.getClass().getName() + ", which has no counterpart");
    }

    private Cron cron(CronFields fields) {
        CronStyle style = Objects.requireNonNullElse(fields.cronStyle, CronStyle.SPRING53);
        if (!agreed.contains(Map.entry(fields.pattern, style))) {
            compare(fields.pattern, style);
            agreed.add(Map.entry(fields.pattern, style));
        }
        return cron(fields.pattern, style, fields.zoneId);
    }

    private static Cron cron(String pattern, CronStyle style, ZoneId zone) {
        return switch (style) {
            case SPRING, SPRING53 -> Cron.spring(pattern, zone);
            case QUARTZ -> Cron.quartz(pattern, zone);
            case UNIX -> Cron.unix(pattern, zone);
            case CRON4J -> Cron.spring("0 " + pattern, zone);
        };
    }

    /** The two parsers differ on some patterns. In UTC, their rules for clock changes do not come into it. */
    private static void compare(String pattern, CronStyle style) {
        CronSchedule theirs = new CronSchedule(pattern, ZoneOffset.UTC, style);
        Cron ours = cron(pattern, style, ZoneOffset.UTC);
        Instant after = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        for (int i = 0; i < FIRINGS_COMPARED && after.isBefore(Schedule.NEVER); i++) {
            Instant expected = theirs.getNextExecutionTime(ExecutionComplete.simulatedSuccess(after));
            Instant next = ours.next(after).orElse(Schedule.NEVER);
            if (!next.equals(expected)) {
                throw new IllegalArgumentException("After " + after + ", db-scheduler fires '" + pattern + "' at "
                        + expected + ", but Tockwork would at " + next);
            }
            // Every other step skips a day, so that a frequent pattern shows its day fields too.
            after = i % 2 == 0 ? next : next.plus(Duration.ofDays(1));
        }
    }

    /** Minutes that share their hours share a cron. */
    private static List<Timing> daily(DailyFields fields) {
        Map<Integer, Set<Integer>> hoursByOffset = new TreeMap<>();
        fields.times.forEach(time -> hoursByOffset
                .computeIfAbsent(time.toSecondOfDay() % 3600, offset -> new TreeSet<>())
                .add(time.getHour()));
        Map<Map.Entry<Integer, Set<Integer>>, Set<Integer>> minutes = new LinkedHashMap<>();
        hoursByOffset.forEach(
                (offset, hours) -> minutes.computeIfAbsent(Map.entry(offset % 60, hours), key -> new TreeSet<>())
                        .add(offset / 60));
        List<Timing> timings = new ArrayList<>();
        minutes.forEach((key, some) -> timings.add(
                Cron.spring(key.getKey() + " " + list(some) + " " + list(key.getValue()) + " * * *", fields.zone)));
        return timings;
    }

    private static String list(Set<Integer> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
