package dev.tockwork.quartz;

import dev.tockwork.Transaction;
import dev.tockwork.importing.Import;
import dev.tockwork.importing.QuartzSource;
import dev.tockwork.importing.QuartzTarget;
import dev.tockwork.jdbc.JdbcStore;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;
import org.quartz.Trigger.TriggerState;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.Constants;
import org.quartz.simpl.SimpleClassLoadHelper;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.OperableTrigger;
import org.quartz.utils.PropertiesParser;

/** Makes the {@link Import} of a scheduler's jobs from Quartz's tables, for use before it starts or from a tool. */
public final class QuartzMigration {
    private QuartzMigration() {}

    /** Within one database, with the classes of the calling thread's loader. */
    public static Import of(Properties properties, DataSource dataSource) {
        return of(properties, dataSource, dataSource, Thread.currentThread().getContextClassLoader());
    }

    /**
     * From one database to another, or to the same.
     *
     * @param properties the scheduler's {@code org.quartz.*} properties. Its {@code instanceName} and {@code tablePrefix}
     *     say which rows are meant; Spring Boot's name for it is {@code quartzScheduler}, unless one is configured.
     * @param classes loads the application's jobs, and what their data holds
     */
    public static Import of(Properties properties, DataSource old, DataSource target, ClassLoader classes) {
        return of(new Configuration(properties), old, () -> target, new Helper(classes::loadClass, classes));
    }

    static Import of(Configuration configuration, DataSource old, Host host, ClassLoadHelper helper) {
        Classes classes = Model.of(configuration, host, helper).classes();
        PropertiesParser given = new PropertiesParser(configuration.properties());
        QuartzSource.Settings settings = new QuartzSource.Settings(
                given.getStringProperty(StdSchedulerFactory.PROP_SCHED_INSTANCE_NAME, "QuartzScheduler"),
                // An empty prefix is a prefix, though the parser takes it for none.
                configuration
                        .properties()
                        .getProperty("org.quartz.jobStore.tablePrefix", Constants.DEFAULT_TABLE_PREFIX)
                        .strip(),
                configuration.stringsOnly(),
                given.getStringProperty("org.quartz.jobStore.driverDelegateInitString"),
                new Helper(classes::load, classes.loader()),
                classes::allowedBeside);
        QuartzSource source = new QuartzSource(
                old,
                settings,
                connection -> new Target(TockworkJobStore.open(
                        new Joined(host.dataSource(), host.packages(), connection),
                        configuration.properties(),
                        helper)));
        return Import.of(source, host.dataSource(), configuration.store(host.dataSource()));
    }

    private record Target(TockworkJobStore store) implements QuartzTarget {
        @Override
        public void restore(Map<OperableTrigger, TriggerState> triggers) throws JobPersistenceException {
            store.restore(triggers);
        }
    }

    private record Joined(DataSource dataSource, List<String> packages, Connection connection) implements Host {
        @Override
        public <T> T join(Function<@Nullable Transaction, T> call) {
            return call.apply(JdbcStore.transaction(connection));
        }
    }

    private interface Lookup {
        Class<?> load(String name) throws ClassNotFoundException;
    }

    private static final class Helper extends SimpleClassLoadHelper {
        private final Lookup lookup;
        private final ClassLoader loader;

        Helper(Lookup lookup, ClassLoader loader) {
            this.lookup = lookup;
            this.loader = loader;
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            return lookup.load(name);
        }

        @Override
        public ClassLoader getClassLoader() {
            return loader;
        }
    }
}
