package dev.tockwork.spring;

import dev.tockwork.Cron;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Missed;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.StringValueResolver;

/** Turns the attributes of annotations into job types and schedules. */
record Attributes(
        StringValueResolver placeholders, @Nullable ZoneId defaultZone) {
    JobType<Object> type(JobHandler handler, HandlerMethod method) {
        JobType<Object> type = JobType.ofGeneric(text("name", handler.value()).orElse(""), method.payloadType());
        type = duration("timeout", handler.timeout()).map(type::timeout).orElse(type);
        type = duration("lease", handler.lease()).map(type::lease).orElse(type);
        Retry standard = type.retry();
        Optional<Duration> most = duration("maxRetryDelay", handler.maxRetryDelay());
        Duration first = duration("retryDelay", handler.retryDelay()).orElse(standard.firstDelay());
        type = type.retry(new Retry(
                read("retries", handler.retries(), Integer::valueOf).orElse(standard.retries()),
                first,
                most.orElse(first.compareTo(standard.maxDelay()) > 0 ? first : standard.maxDelay())));
        type = type.limit(limit(handler));
        return handler.atMostOnce() ? type.atMostOnce() : type;
    }

    private Limit limit(JobHandler handler) {
        return new Limit(
                read("concurrency", handler.concurrency(), Integer::valueOf).orElse(null),
                read("perNode", handler.perNode(), Integer::valueOf).orElse(null),
                read("perExclusion", handler.perExclusion(), Integer::valueOf).orElse(1),
                read("rate", handler.rate(), Attributes::rate).orElse(null));
    }

    private static Limit.Rate rate(String text) {
        int slash = text.indexOf('/');
        if (slash < 0) {
            throw new IllegalArgumentException("A rate is a count and a period, as in 100/1m");
        }
        return new Limit.Rate(
                Integer.parseInt(text.substring(0, slash).strip()),
                duration(text.substring(slash + 1).strip()));
    }

    /** Empty if the cron is Spring's mark for "off". */
    Optional<Schedule> schedule(Recurring recurring, Job<?> job) {
        if (isOff(recurring.cron())) {
            return Optional.empty();
        }
        Timing timing = only(
                "cron, every, fixedDelay and rrule",
                Stream.of(
                        read("cron", recurring.cron(), cron -> Cron.of(recurring.dialect(), cron, zone(recurring))),
                        duration("every", recurring.every()).map(Timing::every),
                        duration("fixedDelay", recurring.fixedDelay()).map(Timing::fixedDelay),
                        read("rrule", recurring.rrule(), rule -> Timing.rrule(rule, zone(recurring)))));
        Schedule schedule = Schedule.of(
                        job.type().name(),
                        timing,
                        text("tag", recurring.tag()).<Job<?>>map(job::tag).orElse(job))
                .missed(missed(recurring))
                .overlap(recurring.overlap())
                .enabled(read("enabled", recurring.enabled(), Attributes::flag).orElse(true))
                .excluding(Stream.of(recurring.excluding())
                        .flatMap(name -> text("excluding", name).stream())
                        .toArray(String[]::new));
        schedule = duration("jitter", recurring.jitter()).map(schedule::jitter).orElse(schedule);
        schedule = text("group", recurring.group()).map(schedule::group).orElse(schedule);
        return Optional.of(recurring.moveExcluded() ? schedule.moveExcluded() : schedule);
    }

    boolean isOff(String cron) {
        return text("cron", cron).filter(Scheduled.CRON_DISABLED::equals).isPresent();
    }

    static Timing only(String attributes, Stream<Optional<? extends Timing>> timings) {
        List<? extends Timing> given = timings.flatMap(Optional::stream).toList();
        if (given.size() != 1) {
            throw new IllegalArgumentException("It needs exactly one of " + attributes + ", but has " + given.size());
        }
        return given.get(0);
    }

    /** Empty if the value is blank once its placeholders are resolved. */
    <T> Optional<T> read(String attribute, String value, Function<String, T> parser) {
        String resolved = Objects.requireNonNullElse(placeholders.resolveStringValue(value), "")
                .strip();
        try {
            if (resolved.contains("${")) {
                throw new IllegalArgumentException("No property fills this placeholder");
            }
            return resolved.isEmpty() ? Optional.empty() : Optional.of(parser.apply(resolved));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(attribute + " = \"" + resolved + "\": " + e.getMessage(), e);
        }
    }

    private Optional<String> text(String attribute, String value) {
        return read(attribute, value, text -> text);
    }

    private Optional<Duration> duration(String attribute, String value) {
        return read(attribute, value, Attributes::duration);
    }

    private static Duration duration(String text) {
        // Spring would take a bare number for milliseconds, which is rarely what a timeout means.
        if (text.matches("[+-]?\\d+")) {
            throw new IllegalArgumentException("A duration needs a unit, as in " + text + "s");
        }
        return DurationFormatterUtils.detectAndParse(text);
    }

    private static boolean flag(String text) {
        return Boolean.TRUE.equals(DefaultConversionService.getSharedInstance().convert(text, Boolean.class));
    }

    private ZoneId zone(Recurring recurring) {
        return read("zone", recurring.zone(), ZoneId::of)
                .or(() -> Optional.ofNullable(defaultZone))
                .orElseThrow(() -> new IllegalArgumentException(
                        "It needs a zone, which the nodes' own may not agree on. Give zone, or set tockwork.zone"));
    }

    private Missed missed(Recurring recurring) {
        Optional<Duration> limit = duration("missedAfter", recurring.missedAfter());
        if (limit.isEmpty() && recurring.missed() == Missed.Action.RUN_ALL) {
            throw new IllegalArgumentException("missed = RUN_ALL needs missedAfter, the window in which all are run");
        }
        return new Missed(recurring.missed(), limit.orElse(Missed.runOnce().limit()));
    }
}
