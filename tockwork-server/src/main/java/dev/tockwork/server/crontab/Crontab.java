package dev.tockwork.server.crontab;

import dev.tockwork.Cron;
import dev.tockwork.server.file.FileErrors;
import dev.tockwork.server.file.FileErrors.Problem;
import dev.tockwork.server.work.Template;
import dev.tockwork.web.json.Values;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Converts a crontab, as Vixie cron and cronie read it, line by line. */
public final class Crontab {
    private static final Pattern VARIABLE =
            Pattern.compile("([\"']?)([A-Za-z_][\\w.-]*)\\1\\h*=\\h*(.*)", Pattern.DOTALL);

    private static final String HEAD = """
            # Converted from a crontab. As in cron, commands start in the home directory, and a run is
            # never repeated, is not made up for after downtime, may overlap the one before, and may take
            # its time. Unlike cron, a server that stops kills what still runs after its --grace.
            defaults:
              zone: %s
              directory: "~"
              atMostOnce: true
              timeout: 365d
              missed: skip
              overlap: allow

            jobs:
            """;

    /**
     * A jobs file.
     *
     * @param notes what will not be as it was in cron; each is a comment in the file too
     * @param complete whether every job was converted
     */
    public record Converted(String yaml, List<Problem> notes, boolean complete) {}

    private final ZoneId zone;
    private final boolean system;
    private final Yaml quoter;
    private final StringBuilder yaml = new StringBuilder();
    private final List<Problem> notes = new ArrayList<>();
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final Set<String> names = new HashSet<>();
    private boolean complete = true;
    private int line;

    private Crontab(ZoneId zone, boolean system) {
        this.zone = zone;
        this.system = system;
        DumperOptions options = new DumperOptions();
        options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setSplitLines(false);
        quoter = new Yaml(options);
    }

    /**
     * Converts all of it or nothing.
     *
     * @param system whether each job has a user before its command, as in /etc/crontab
     * @throws FileErrors for lines that cron would refuse too, or whose times cannot be kept
     */
    public static Converted convert(Path file, String text, ZoneId zone, boolean system) {
        return new Crontab(zone, system).convert(file, text);
    }

    private Converted convert(Path file, String text) {
        List<Problem> errors = new ArrayList<>();
        for (String entry : text.lines().toList()) {
            line++;
            try {
                read(entry.replaceFirst("^\\h+", "").stripTrailing());
            } catch (IllegalArgumentException e) {
                errors.add(new Problem(line, String.valueOf(e.getMessage())));
            }
        }
        if (errors.isEmpty() && names.isEmpty()) {
            errors.addAll(notes);
            errors.add(new Problem(0, "the crontab has no job to convert"));
        }
        if (!errors.isEmpty()) {
            throw new FileErrors(file, errors);
        }
        String jobs = yaml.toString()
                .replaceAll("\n{3,}", "\n\n")
                .replaceAll("\\A\n+", "")
                .stripTrailing();
        return new Converted(HEAD.formatted(quote(zone.getId())) + jobs + "\n", notes, complete);
    }

    private void read(String entry) {
        Matcher variable = VARIABLE.matcher(entry);
        if (entry.isEmpty()) {
            yaml.append('\n');
        } else if (entry.startsWith("#")) {
            comment(entry);
        } else if (variable.matches()) {
            set(variable.group(2), variable.group(3).replaceFirst("^([\"'])(.*)\\1$", "$2"));
        } else {
            // To cronie, a leading hyphen only means "do not log".
            job(entry.replaceFirst("^-", ""));
        }
    }

    private void set(String name, String value) {
        switch (name) {
            case "MAILTO", "MAILFROM", "CONTENT_TYPE", "CONTENT_TRANSFER_ENCODING" -> {
                if (!value.isEmpty()) {
                    note(name + "=" + value + " is left out: output is kept in the history, and no mail is sent");
                }
            }
            case "CRON_TZ" ->
                variables.put(
                        name,
                        value.isEmpty() ? zone.getId() : Values.zone(value).getId());
            case "RANDOM_DELAY" -> variables.put(name, Values.integer(value) + "m");
            default -> variables.put(name, value);
        }
    }

    private void job(String entry) {
        int timeFields = entry.startsWith("@") ? 1 : 5;
        int before = timeFields + (system ? 1 : 0);
        List<String> parts = List.of(entry.split("\\h+", before + 1));
        if (parts.size() <= before) {
            throw new IllegalArgumentException("expected five time fields or a macro such as @daily, then "
                    + (system ? "a user and " : "") + "a command; or else NAME=value");
        }
        String times = String.join(" ", parts.subList(0, timeFields));
        if (times.equalsIgnoreCase("@reboot")) {
            complete = false;
            note("a cluster has no reboot, so this job is left out: " + entry);
            return;
        }
        String cron = Cron.unix(times, zone).expression();
        CronCommand command = CronCommand.parse(parts.get(before));
        if (command.script().isEmpty() || command.script().startsWith("* ")) {
            throw new IllegalArgumentException("expected a command after five time fields");
        }
        if (system) {
            note("cron ran this as " + parts.get(timeFields) + "; it will run as the server's user");
        } else if (command.script().matches("(root|www-data|nobody)\\h.*")) {
            throw new IllegalArgumentException(
                    "the command starts with a user's name. For such a crontab, give --system");
        }
        if (!command.input().isEmpty()) {
            note("as in cron, the text after the first % is the command's input; a plain % is written \\%");
        }
        if (command.script().contains("\u00A0")) {
            note("the command has a no-break space, which a shell takes for a letter");
        }
        write(cron, command);
    }

    private void write(String cron, CronCommand command) {
        String name = command.name();
        for (int count = 2; !names.add(name); count++) {
            name = command.name() + "-" + count;
        }
        yaml.append("  - name: ").append(quote(name)).append('\n');
        key("cron", quote(cron));
        Map<String, String> environment = new LinkedHashMap<>(variables);
        option("zone", environment.remove("CRON_TZ"));
        option("jitter", environment.remove("RANDOM_DELAY"));
        key(
                "command",
                Stream.of(environment.getOrDefault("SHELL", "/bin/sh"), "-c", command.script())
                        .map(this::quote)
                        .collect(Collectors.joining(", ", "[", "]")));
        option("input", Template.escape(command.input()));
        option("directory", environment.get("HOME"));
        if (!environment.isEmpty()) {
            yaml.append("    env:\n");
            environment.forEach((variable, value) -> key("  " + variable, quote(Template.escape(value))));
        }
    }

    private void option(String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            key(key, quote(value));
        }
    }

    private void key(String key, String value) {
        yaml.append("    ").append(key).append(": ").append(value).append('\n');
    }

    private void note(String text) {
        notes.add(new Problem(line, text));
        comment("# Note: " + text);
    }

    /** YAML has more line breaks than cron has, and each would end the comment. */
    private void comment(String text) {
        yaml.append("  ")
                .append(text.replaceAll("[\\p{Cc}\\u2028\\u2029\\uFFFE\\uFFFF]", " "))
                .append('\n');
    }

    private String quote(String text) {
        return quoter.dump(text).strip();
    }
}
