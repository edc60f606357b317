package dev.tockwork.quartz;

import dev.tockwork.importing.Import;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.quartz.SchedulerConfigException;
import org.quartz.spi.ClassLoadHelper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a scheduler from starting beside Quartz's tables as if their jobs were not there. */
final class ImportHook {
    private static final Logger LOG = LoggerFactory.getLogger(ImportHook.class);
    private static final String MODE = "org.quartz.tockwork.import";
    private static final String SKIP = MODE + "Skip";
    private static final String FENCE = MODE + "Fence";
    private static final String STOPPED = MODE + "OldNodesStopped";
    private static final List<String> SETTINGS = List.of(MODE, SKIP, FENCE, STOPPED);

    private ImportHook() {}

    static void run(Configuration configuration, Host host, ClassLoadHelper helper) throws SchedulerConfigException {
        Import migration = configure(QuartzMigration.of(configuration, host.dataSource(), host, helper), configuration);
        String mode =
                configuration.properties().getProperty(MODE, "false").strip().toLowerCase(Locale.ROOT);
        if (!Set.of("true", "false", "back").contains(mode)) {
            throw new SchedulerConfigException(MODE + " must be true, false or back, but is '" + mode + "'");
        }
        if (mode.equals("back")) {
            throw new SchedulerConfigException("As " + MODE + "=back asks, the jobs are in Quartz's tables again, and"
                    + " this scheduler does not start. Start the application without Tockwork.\n" + migration.goBack());
        }
        if (mode.equals("true")) {
            Set<String> begun = new HashSet<>();
            migration
                    .onProgress(progress -> {
                        if (begun.add(progress.step())) {
                            LOG.info("Importing from Quartz's tables: {}", progress.step());
                        }
                    })
                    .runIfNeeded()
                    .ifPresent(report -> LOG.info("Imported from {}", report));
        } else if (!migration.pending().isEmpty()) {
            throw new SchedulerConfigException("""
                    Quartz's tables hold jobs that have not been imported, and that would never fire. To import them:
                      1. Stop every node that still runs on Quartz.
                      2. Start with %s=true (in Spring Boot, tockwork.quartz.import=true).
                    To leave some behind, name them in %s (tockwork.quartz.import-skip), with commas between.
                    Nothing has been changed. This is what the import would do:
                    %s""".formatted(MODE, SKIP, migration.dryRun()));
        }
    }

    private static Import configure(Import migration, Configuration configuration) throws SchedulerConfigException {
        Properties properties = configuration.properties();
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith(MODE) && !SETTINGS.contains(name)) {
                throw new SchedulerConfigException("There is no setting " + name + ". There are " + SETTINGS);
            }
        }
        if (!configuration.flag(FENCE, true)) {
            migration.withoutFence();
        }
        if (configuration.flag(STOPPED, false)) {
            migration.oldNodesAreStopped();
        }
        return migration.skip(Stream.of(properties.getProperty(SKIP, "").split("(?<!\\\\),", -1))
                .map(name -> name.replace("\\,", ",").strip())
                .filter(name -> !name.isEmpty())
                .toList());
    }
}
