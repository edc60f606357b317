package dev.tockwork.quartz;

import dev.tockwork.Tockwork;
import dev.tockwork.importing.AllowList;
import dev.tockwork.jdbc.JdbcStore;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.quartz.SchedulerConfigException;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreCMT;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.simpl.RAMJobStore;
import org.quartz.utils.PropertiesParser;

/** A scheduler's properties: which are honoured, ignored or refused, and what they mean to Tockwork. */
final class Configuration {
    private static final String QUARTZ = "org.quartz.";
    private static final String STORE = QUARTZ + "jobStore.";
    private static final String OWN = QUARTZ + "tockwork.";
    private static final String ALIAS = OWN + "alias.";
    private static final String EXECUTOR = StdSchedulerFactory.PROP_THREAD_EXECUTOR + ".";
    private static final String APPLICATION = "dev.tockwork.quartz.application";
    private static final String DEFAULT_PREFIX = "QRTZ_";
    private static final int DEFAULT_CONCURRENCY = 32;

    private static final Set<String> JDBC_STORES = Set.of(
            JobStoreTX.class.getName(),
            JobStoreCMT.class.getName(),
            "org.springframework.scheduling.quartz.LocalDataSourceJobStore",
            TockworkJobStore.class.getName());
    private static final Set<String> HONOURED_BY_STORE =
            Set.of("class", "dataSource", "isClustered", "misfireThreshold", "tablePrefix", "useProperties");
    private static final Set<String> OWN_SETTINGS = new TreeSet<>(Set.of(
            "allow",
            "concurrency",
            "historyMaxAge",
            "historyMaxEntries",
            "pollInterval",
            "recordSuccesses",
            "schema",
            "tablePrefix",
            "verifySchemaOnly"));

    /** They tune the scheduler thread, which does not run. */
    private static final Set<String> IGNORED = Set.of(
            StdSchedulerFactory.PROP_SCHED_BATCH_TIME_WINDOW,
            StdSchedulerFactory.PROP_SCHED_MAX_BATCH_SIZE,
            StdSchedulerFactory.PROP_SCHED_IDLE_WAIT_TIME,
            StdSchedulerFactory.PROP_SCHED_DB_FAILURE_RETRY_INTERVAL,
            StdSchedulerFactory.PROP_SCHED_THREAD_NAME,
            StdSchedulerFactory.PROP_SCHED_MAKE_SCHEDULER_THREAD_DAEMON,
            StdSchedulerFactory.PROP_SCHED_USER_TX_URL);

    private static final Map<String, String> REFUSED_IF_TRUE = Map.of(
            StdSchedulerFactory.PROP_SCHED_WRAP_JOB_IN_USER_TX, "JTA is not supported",
            StdSchedulerFactory.PROP_SCHED_RMI_EXPORT, "RMI is not supported",
            StdSchedulerFactory.PROP_SCHED_RMI_PROXY, "RMI is not supported",
            StdSchedulerFactory.PROP_SCHED_JMX_PROXY, "a proxy of a remote scheduler is not supported");

    private final Properties properties = new Properties();
    private final PropertiesParser parser = new PropertiesParser(properties);

    Configuration(Properties given) {
        given.stringPropertyNames().forEach(name -> properties.setProperty(name, given.getProperty(name)));
    }

    Properties properties() {
        return properties;
    }

    /** Kept among the properties, so that whatever is opened with them allows the same classes. */
    void application(String packageName) {
        properties.setProperty(APPLICATION, packageName);
    }

    boolean inMemory() {
        return storeClass().equals(RAMJobStore.class.getName());
    }

    private String storeClass() {
        return parser.getStringProperty(StdSchedulerFactory.PROP_JOB_STORE_CLASS, RAMJobStore.class.getName());
    }

    /** The same, but with Tockwork's store and no scheduler thread. */
    Properties forQuartz() {
        Properties changed = new Properties();
        changed.putAll(properties);
        names().filter(name -> name.startsWith(STORE) || name.startsWith(EXECUTOR))
                .forEach(changed::remove);
        changed.setProperty(StdSchedulerFactory.PROP_JOB_STORE_CLASS, TockworkJobStore.class.getName());
        changed.setProperty(STORE + "isClustered", Boolean.toString(parser.getBooleanProperty(STORE + "isClustered")));
        changed.setProperty(
                StdSchedulerFactory.PROP_THREAD_EXECUTOR_CLASS,
                TockworkSchedulerFactory.NoSchedulerThread.class.getName());
        return changed;
    }

    void check() throws SchedulerConfigException {
        List<String> refused = names().flatMap(name -> refusal(name).map(why -> name + " (" + why + ")").stream())
                .toList();
        if (!refused.isEmpty()) {
            throw new SchedulerConfigException("Tockwork cannot honour " + String.join("; ", refused));
        }
    }

    private Optional<String> refusal(String name) {
        if (REFUSED_IF_TRUE.containsKey(name) && parser.getBooleanProperty(name)) {
            return Optional.of(REFUSED_IF_TRUE.get(name));
        } else if (name.equals(StdSchedulerFactory.PROP_JOB_STORE_CLASS) && !JDBC_STORES.contains(storeClass())) {
            return Optional.of(storeClass() + " is a custom store");
        } else if (name.startsWith(STORE)
                && JDBC_STORES.contains(storeClass())
                && !isStoreProperty(name.substring(STORE.length()))) {
            return Optional.of("Quartz's store has no such property");
        } else if (name.startsWith(OWN)
                && !name.startsWith(ALIAS)
                && !name.startsWith(OWN + "import")
                && !OWN_SETTINGS.contains(name.substring(OWN.length()))) {
            return Optional.of(
                    "there is no such setting; there are alias.*, import and " + String.join(", ", OWN_SETTINGS));
        }
        return Optional.empty();
    }

    private static boolean isStoreProperty(String name) {
        return name.equals("class")
                || name.startsWith("lockHandler.")
                || Stream.of(JobStoreCMT.class.getMethods())
                        .anyMatch(m -> m.getName().equalsIgnoreCase("set" + name));
    }

    /** Names only, since a value may be a password. */
    String report() {
        Map<Boolean, List<String>> ignored = names().collect(Collectors.partitioningBy(Configuration::ignored));
        return "Honoured: " + ignored.get(false) + ". Ignored, as Tockwork has no use for them: " + ignored.get(true);
    }

    private static boolean ignored(String name) {
        return name.startsWith(STORE)
                ? !HONOURED_BY_STORE.contains(name.substring(STORE.length()))
                : IGNORED.contains(name) || name.startsWith(EXECUTOR);
    }

    private Stream<String> names() {
        return properties.stringPropertyNames().stream()
                .filter(name -> name.startsWith(QUARTZ))
                .sorted();
    }

    /** Schedulers share their jobs if they would in Quartz: when both name and table prefix are the same. */
    String scope() {
        String name = parser.getStringProperty(StdSchedulerFactory.PROP_SCHED_INSTANCE_NAME, "QuartzScheduler");
        String prefix = parser.getStringProperty(STORE + "tablePrefix", DEFAULT_PREFIX);
        return prefix.equalsIgnoreCase(DEFAULT_PREFIX) ? name : name + "@" + prefix.toLowerCase(Locale.ROOT);
    }

    long misfireThreshold() {
        return positive(STORE + "misfireThreshold", 60_000);
    }

    boolean stringsOnly() {
        return parser.getBooleanProperty(STORE + "useProperties");
    }

    /** A pool that cannot tell its size gives a negative one. */
    int concurrency(int poolSize) {
        long wanted = positive(OWN + "concurrency", poolSize > 0 ? poolSize : DEFAULT_CONCURRENCY);
        return (int) Math.min(wanted, poolSize > 0 ? poolSize : Integer.MAX_VALUE);
    }

    /** From old class names to new ones. */
    Map<String, String> aliases() {
        return names().filter(name -> name.startsWith(ALIAS))
                .collect(Collectors.toMap(
                        name -> name.substring(ALIAS.length()),
                        name -> properties.getProperty(name).strip()));
    }

    AllowList allowList() {
        String patterns = parser.getStringProperty(OWN + "allow", "") + "," + parser.getStringProperty(APPLICATION, "");
        return AllowList.of(OWN + "allow", List.of(patterns.split("[,;\\s]+", -1)));
    }

    JdbcStore store(DataSource dataSource) {
        JdbcStore store = JdbcStore.of(dataSource);
        String schema = parser.getStringProperty(OWN + "schema");
        String prefix = parser.getStringProperty(OWN + "tablePrefix");
        store = schema == null ? store : store.schema(schema);
        return prefix == null ? store : store.tablePrefix(prefix);
    }

    Tockwork.Builder<Connection> builder(Host host) {
        Tockwork.Builder<Connection> builder =
                Tockwork.builder(store(host.dataSource())).recordSuccesses(flag(OWN + "recordSuccesses", true));
        builder.keepHistory(
                Duration.ofMillis(
                        positive(OWN + "historyMaxAge", Duration.ofDays(7).toMillis())),
                positive(OWN + "historyMaxEntries", 1_000_000));
        if (properties.containsKey(OWN + "pollInterval")) {
            builder.pollInterval(Duration.ofMillis(positive(OWN + "pollInterval", 1)));
        }
        return flag(OWN + "verifySchemaOnly", false) ? builder.verifySchemaOnly() : builder;
    }

    boolean flag(String name, boolean otherwise) {
        String value = parser.getStringProperty(name, Boolean.toString(otherwise));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(name + " must be true or false, but is '" + value + "'");
        }
        return Boolean.parseBoolean(value);
    }

    private long positive(String name, long otherwise) {
        String value = parser.getStringProperty(name, Long.toString(otherwise));
        if (!value.matches("0*[1-9][0-9]{0,17}")) {
            throw new IllegalArgumentException(name + " must be a whole number above 0, but is '" + value + "'");
        }
        return Long.parseLong(value);
    }
}
