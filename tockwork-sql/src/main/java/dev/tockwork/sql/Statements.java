package dev.tockwork.sql;

import dev.tockwork.spi.Lock;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One database's named statements and DDL, with the configured table names. portable.sql describes the format. */
final class Statements {
    static final int SCHEMA_VERSION = 1;

    private static final Pattern ENTRY = Pattern.compile(
            "^-- name: (\\S+)( \\(bulk\\))?\\R(.*?)(?=^-- name:|\\z)", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern FRAGMENT = Pattern.compile("\\{(\\w+\\.\\w+)}");
    private static final Pattern RESERVED = Pattern.compile("(?<![:'`])\\b(key|value)\\b");
    private static final Pattern FOR_H2 = Pattern.compile("/\\*H2 (.*?) \\*/ ");
    private static final Pattern OPERAND = Pattern.compile(":\\w+(?= [-+*] )|(?<= [-+*] ):\\w+");
    private static final Pattern NAME = Pattern.compile("\\btockwork_(\\w+)");
    private static final Set<String> TABLES = Set.of(
            "jobs",
            "keys",
            "claims",
            "edges",
            "runs",
            "schedules",
            "nodes",
            "settings",
            "job_view",
            "run_view",
            "schedule_view",
            "node_view");

    private record Source(String text, boolean bulk) {}

    private record Variant(String name, Lock lock) {}

    final Dialect dialect;
    final SqlOptions options;
    private final IntFunction<String> marker;
    private final Map<String, Source> sources = new HashMap<>();
    private final List<String> migrations;
    private final Map<Variant, List<Statement>> rendered = new ConcurrentHashMap<>();

    Statements(Dialect dialect, SqlOptions options, IntFunction<String> marker) {
        if (dialect.embedded() && options.schema() != null) {
            throw new IllegalArgumentException("schema cannot be set on " + dialect.product + ": use tablePrefix");
        }
        this.dialect = dialect;
        this.options = options;
        this.marker = marker;
        migrations = IntStream.rangeClosed(1, SCHEMA_VERSION)
                .mapToObj(version -> resource(dialect.folder + "/V" + version + "__tockwork.sql"))
                .toList();
        for (String file : dialect.files()) {
            Matcher entry = ENTRY.matcher(resource(file));
            while (entry.find()) {
                String text = entry.group(3).replaceAll("(?m)^--.*\\R", "").strip();
                sources.put(entry.group(1), new Source(text, entry.group(2) != null));
            }
        }
    }

    boolean has(String name) {
        return sources.containsKey(name);
    }

    /** The statements of this name, which run one after the other. */
    List<Statement> get(String name, Lock lock) {
        return rendered.computeIfAbsent(new Variant(name, lock), _ -> render(name, lock));
    }

    /** A statement without parameters. */
    String script(String name) {
        return get(name, Lock.NONE).stream().map(part -> part.sql(1)).collect(Collectors.joining(";\n"));
    }

    /** A statement whose one parameter is a time limit, which some statements cannot take as a parameter. */
    String script(String name, Duration limit) {
        return script(name)
                .replace("{millis}", Long.toString(limit.toMillis()))
                .replace("{seconds}", Long.toString(limit.plusMillis(999).toSeconds()));
    }

    /** The DDL that follows this version of the schema. */
    String migrations(int after) {
        return migrations.stream().skip(after).map(this::named).collect(Collectors.joining("\n"));
    }

    private List<Statement> render(String name, Lock lock) {
        Source source = source(name);
        String locking = "lock." + lock.name().toLowerCase(Locale.ROOT);
        String text = withFragments(source.text).replace("{lock}", has(locking) ? source(locking).text : "");
        if (has("now")) {
            text = text.replaceAll(":now\\b", Matcher.quoteReplacement(source("now").text));
        }
        text = FOR_H2.matcher(text).replaceAll(dialect == Dialect.H2 ? "$1 " : "");
        if (dialect == Dialect.H2) {
            // It would give a parameter the type of the other operand, which may be too small.
            text = OPERAND.matcher(text).replaceAll("CAST($0 AS BIGINT)");
        }
        if (dialect.generated()) {
            text = RESERVED.matcher(text).replaceAll(dialect.quoted("$1"));
        }
        return Pattern.compile(";\\R")
                .splitAsStream(named(text))
                .map(part -> Statement.of(part, source.bulk, dialect.mysql(), marker))
                .toList();
    }

    private String withFragments(String text) {
        return FRAGMENT.matcher(text)
                .replaceAll(fragment -> Matcher.quoteReplacement(withFragments(source(fragment.group(1)).text)));
    }

    private String named(String sql) {
        return NAME.matcher(sql).replaceAll(name -> {
            String schema = TABLES.contains(name.group(1)) ? options.schema() : null;
            return (schema == null ? "" : dialect.quoted(schema) + ".") + options.tablePrefix() + name.group(1);
        });
    }

    private Source source(String name) {
        return Objects.requireNonNull(sources.get(name), name);
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Statements.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
