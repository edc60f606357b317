package dev.tockwork.server.cli;

import dev.tockwork.importing.ImportReport;
import dev.tockwork.quartz.QuartzMigration;
import dev.tockwork.server.file.TextFiles;
import dev.tockwork.sql.SqlOptions;
import java.io.IOException;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "quartz", description = "Move a Quartz scheduler's jobs, triggers and calendars in.")
final class ImportQuartz extends ImportTables {
    @Parameters(arity = "0..1", paramLabel = "PROPERTIES", description = "The scheduler's quartz.properties.")
    private @Nullable Path file;

    @Option(
            names = "-D",
            paramLabel = "KEY=VALUE",
            description = "A further property, such as org.quartz.scheduler.instanceName=quartzScheduler.")
    private Map<String, String> overrides = new LinkedHashMap<>();

    @Option(
            names = "--classpath",
            paramLabel = "PATH",
            split = "${sys:path.separator}",
            description = "The jars and folders with the application's job classes, as for java -cp.")
    private List<String> classpath = new ArrayList<>();

    @Override
    ImportReport run(DataSource old, DataSource target) throws IOException {
        List<URL> places = new ArrayList<>();
        for (String entry : classpath) {
            for (Path place : expand(entry)) {
                places.add(place.toUri().toURL());
            }
        }
        try (URLClassLoader classes =
                new URLClassLoader(places.toArray(URL[]::new), getClass().getClassLoader())) {
            return execute(QuartzMigration.of(properties(), old, target, classes));
        }
    }

    private static List<Path> expand(String entry) throws IOException {
        Path place = Path.of(entry.replaceFirst("\\*$", "."));
        if (Files.notExists(place)) {
            throw new IllegalArgumentException("--classpath names " + entry + ", which does not exist");
        }
        if (!entry.endsWith("*")) {
            return List.of(place);
        }
        try (Stream<Path> files = Files.list(place)) {
            return files.filter(jar -> jar.toString().endsWith(".jar")).sorted().toList();
        }
    }

    private Properties properties() throws IOException {
        Properties properties = new Properties();
        if (file != null) {
            properties.load(new StringReader(TextFiles.read(file)));
        }
        properties.putAll(overrides);
        if (database.schema != null) {
            properties.put("org.quartz.tockwork.schema", database.schema);
        }
        if (!database.prefix.equals(SqlOptions.DEFAULTS.tablePrefix())) {
            properties.put("org.quartz.tockwork.tablePrefix", database.prefix);
        }
        return properties;
    }
}
