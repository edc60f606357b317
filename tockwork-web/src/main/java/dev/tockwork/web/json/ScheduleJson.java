package dev.tockwork.web.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Job;
import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Schedule;
import dev.tockwork.StoredSchedule;
import dev.tockwork.Timing;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A schedule's timing and policies, as flat keys beside those that say what it runs. */
public final class ScheduleJson {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private ScheduleJson() {}

    /** Reads all but the name and the job's type and payload, which the caller has read. */
    public static Schedule read(Fields fields, String name, Job<?> job) {
        Timing timing = TimingJson.read(fields);
        Schedule schedule = Schedule.of(name, timing, options(fields, job));
        schedule = fields.with(schedule, "group", text -> text, Schedule::group);
        schedule = fields.with(schedule, "start", Values::instant, Schedule::start);
        schedule = fields.with(schedule, "end", Values::instant, Schedule::end);
        schedule = fields.with(schedule, "maxFirings", Values::number, Schedule::maxFirings);
        schedule = fields.with(schedule, "jitter", Values::duration, Schedule::jitter);
        schedule = fields.with(schedule, "overlap", text -> Values.choice(Overlap.class, text), Schedule::overlap);
        schedule = fields.with(schedule, "enabled", Values::bool, Schedule::enabled);
        schedule = fields.with(schedule, "moveExcluded", Values::bool, (it, move) -> move ? it.moveExcluded() : it);
        List<String> calendars = fields.list("excluding", text -> text).orElse(List.of());
        return schedule.excluding(calendars.toArray(String[]::new)).missed(missed(fields));
    }

    /** Reads the options that a single job and a schedule's job have in common. */
    public static <T> Job<T> options(Fields fields, Job<T> plain) {
        Job<T> job = fields.with(plain, "priority", Values::integer, Job::priority);
        job = fields.with(job, "tag", text -> text, Job::tag);
        return fields.with(job, "exclusion", text -> text, Job::exclusion);
    }

    private static Missed missed(Fields fields) {
        Missed.Action action = fields.choice("missed", Missed.Action.class).orElse(Missed.Action.RUN_ONCE);
        Optional<Missed> given = fields.value("missedLimit", text -> new Missed(action, Values.duration(text)));
        return given.orElseGet(() -> switch (action) {
            case RUN_ONCE -> Missed.runOnce();
            case SKIP -> Missed.skip();
            case RUN_ALL -> throw fields.error("missed", "run-all needs 'missedLimit', to say how far back to go");
        });
    }

    /** The keys that {@link #read} takes. */
    public static ObjectNode write(StoredSchedule schedule) {
        // Written out, the usual threshold would become the window of a schedule that is changed to run-all.
        boolean usual = List.of(Missed.runOnce(), Missed.skip()).contains(schedule.missed());
        ObjectNode json = MAPPER.createObjectNode();
        TimingJson.write(MAPPER.valueToTree(schedule.timing()), json);
        json.put("group", schedule.info().group())
                .put("priority", schedule.priority())
                .put("exclusion", schedule.exclusion())
                .put("tag", schedule.tag())
                .put("start", Objects.toString(schedule.start(), null))
                .put("end", Objects.toString(schedule.end(), null))
                .put("maxFirings", schedule.maxFirings())
                .put("jitter", schedule.jitter().isZero() ? null : Values.text(schedule.jitter()))
                .put("moveExcluded", schedule.moveExcluded())
                .put("missed", Values.text(schedule.missed().action()))
                .put("missedLimit", usual ? null : Values.text(schedule.missed().limit()))
                .put("overlap", Values.text(schedule.overlap()))
                .put("enabled", schedule.enabled())
                .set("excluding", MAPPER.valueToTree(schedule.calendars()));
        json.properties().removeIf(key -> key.getValue().isNull());
        return json;
    }
}
