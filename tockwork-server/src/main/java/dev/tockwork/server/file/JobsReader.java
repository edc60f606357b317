package dev.tockwork.server.file;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.server.file.FileErrors.Problem;
import dev.tockwork.server.work.Secret;
import dev.tockwork.server.work.Template;
import dev.tockwork.server.work.WorkReader;
import dev.tockwork.web.json.CalendarJson;
import dev.tockwork.web.json.FieldException;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.ScheduleJson;
import dev.tockwork.web.json.Spelling;
import dev.tockwork.web.json.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one jobs file. */
final class JobsReader {
    private static final JsonPointer TOP = JsonPointer.empty();

    private final Path file;
    private final Consumer<Secret> secretCheck;
    private final Yaml yaml;
    private final List<Problem> problems = new ArrayList<>();
    private final Set<Secret> secrets = new LinkedHashSet<>();
    private final Map<String, Integer> lineOfName = new HashMap<>();
    private final Set<String> calendarNames = new LinkedHashSet<>();

    private JobsReader(Path file, String text, Consumer<Secret> secretCheck) {
        this.file = file;
        this.secretCheck = secretCheck;
        yaml = new Yaml(file, text);
    }

    static JobsFile read(Path file, Consumer<Secret> secretCheck) {
        String text = TextFiles.read(file);
        try {
            return new JobsReader(file, text, secretCheck).read();
        } catch (FileErrors e) {
            throw new FileErrors(
                    file,
                    Stream.concat(Yaml.oddSpace(text).stream(), e.problems().stream())
                            .toList());
        }
    }

    private JobsFile read() {
        attempt(TOP, this::outline);
        refuseIfWrong();
        Defaults defaults = new Defaults(yaml.root.path("defaults"));

        Map<String, Calendar> calendars = new LinkedHashMap<>();
        yaml.root.path("calendars").fieldNames().forEachRemaining(name -> {
            calendarNames.add(name);
            JsonPointer place = TOP.appendProperty("calendars").appendProperty(name);
            defaults.fillCalendar(yaml.root.at(place));
            attempt(place, fields -> calendar(name, fields)).ifPresent(calendar -> calendars.put(name, calendar));
        });

        List<JobsFile.Entry> jobs = new ArrayList<>();
        for (int i = 0; i < yaml.root.path("jobs").size(); i++) {
            JsonPointer place = TOP.appendProperty("jobs").appendIndex(i);
            List<String> inherited = defaults.fillJob(yaml.root.at(place));
            attempt(place, fields -> {
                        // A default that this kind of job has no use for is not a mistake.
                        inherited.forEach(fields::node);
                        return job(fields, yaml.line(place));
                    })
                    .ifPresent(jobs::add);
        }
        refuseIfWrong();
        return new JobsFile(List.copyOf(jobs), calendars, secrets);
    }

    private Fields outline(Fields top) {
        if (!top.required("jobs", top.node("jobs")).isArray()) {
            throw top.error("jobs", "expected a list, in which each job starts with '- name:'");
        }
        if (top.node("calendars").filter(calendars -> !calendars.isObject()).isPresent()) {
            throw top.error("calendars", "expected the calendars' names as keys");
        }
        top.object("defaults", Defaults::check);
        if (yaml.root instanceof ObjectNode root) {
            // Places for editors' settings and for YAML anchors.
            root.properties()
                    .removeIf(key ->
                            key.getKey().equals("$schema") || key.getKey().startsWith("x-"));
        }
        return top;
    }

    private <T> Optional<T> attempt(JsonPointer place, Function<Fields, T> reader) {
        try {
            return Optional.of(Fields.read(yaml.root.at(place), place, reader));
        } catch (FieldException e) {
            JsonPointer last = e.pointer().last();
            boolean named =
                    last != null && !last.mayMatchElement() && !e.reason().startsWith("unknown key");
            problems.add(
                    new Problem(yaml.line(e.pointer()), (named ? last.getMatchingProperty() + ": " : "") + e.reason()));
            return Optional.empty();
        }
    }

    private void refuseIfWrong() {
        if (!problems.isEmpty()) {
            throw new FileErrors(file, problems);
        }
    }

    private JobsFile.Entry job(Fields fields, int line) {
        JobType<Void> type = TypeOptions.read(fields, fields.required("name", fields.value("name", name -> {
            Integer earlier = lineOfName.putIfAbsent(name, line);
            if (earlier != null) {
                throw new IllegalArgumentException("the job on line " + earlier + " is named '" + name + "' too");
            }
            return JobType.of(checkedName(name));
        })));
        Schedule schedule = fields.bool("manual").orElse(false) ? none(fields) : schedule(fields, type);
        return new JobsFile.Entry(
                type, schedule, zone(fields), new WorkReader(this::template).read(fields, this::path));
    }

    private Schedule schedule(Fields fields, JobType<Void> type) {
        fields.list("excluding", name -> {
            if (!calendarNames.contains(name)) {
                throw new IllegalArgumentException("'" + name + "' is not under 'calendars'"
                        + (calendarNames.isEmpty() ? "" : "; " + Spelling.hint(name, calendarNames)));
            }
            return name;
        });
        return ScheduleJson.read(fields, type.name(), type.job());
    }

    private static @Nullable Schedule none(Fields fields) {
        for (String key : List.of("cron", "every", "period", "delay", "rrule", "custom")) {
            if (fields.node(key).isPresent()) {
                throw fields.error(key, "a manual job has no schedule");
            }
        }
        return null;
    }

    private static String checkedName(String name) {
        if (name.isBlank() || name.codePointCount(0, name.length()) > 200 || name.startsWith("tockwork.")) {
            throw new IllegalArgumentException("a name has 1 to 200 characters, and does not start with 'tockwork.'");
        }
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("a name is one line, without control characters");
        }
        return name;
    }

    private Calendar calendar(String name, Fields fields) {
        checkedName(name);
        ZoneId zone = zone(fields);
        List<Calendar> files =
                fields.list("ics", text -> holidays(path(text), zone)).orElse(List.of());
        return Stream.concat(CalendarJson.read(fields).stream(), files.stream())
                .reduce(Calendar::plus)
                .orElseGet(() -> {
                    fields.oneOf(
                            "dates", "annualDays", "weekdays", "daysOfMonth", "dailyRanges", "between", "crons", "ics");
                    throw new IllegalArgumentException("it excludes nothing");
                });
    }

    private static ZoneId zone(Fields fields) {
        return fields.value("zone", Values::zone).orElse(ZoneId.of("UTC"));
    }

    private static Calendar holidays(Path ics, ZoneId zone) {
        try {
            return Calendar.ics(zone, ics);
        } catch (IOException e) {
            throw new IllegalArgumentException(ics + ": " + TextFiles.whyUnreadable(ics), e);
        }
    }

    private Template template(String text) {
        Template template = Template.parse(text, name -> new Secret.File(path(name)));
        template.secrets().forEach(secretCheck);
        secrets.addAll(template.secrets());
        return template;
    }

    /** Relative to the jobs file, so that it means the same wherever the server is started. */
    private Path path(String text) {
        return text.equals("~") || text.startsWith("~/")
                ? Path.of(System.getProperty("user.home"), text.substring(1))
                : file.toAbsolutePath().resolveSibling(text).normalize();
    }
}
