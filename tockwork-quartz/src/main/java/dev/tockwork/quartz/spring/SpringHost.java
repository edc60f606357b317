package dev.tockwork.quartz.spring;

import dev.tockwork.Transaction;
import dev.tockwork.quartz.Host;
import dev.tockwork.spring.tx.JdbcTransactions;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.util.ClassUtils;

/** The DataSource of a {@link SchedulerFactoryBean}, and Spring's transactions on it. For the factory, not for applications. */
public final class SpringHost implements Host {
    private static final String SPRINGS_STORE = "org.springframework.scheduling.quartz.LocalDataSourceJobStore";

    private final JdbcTransactions transactions;
    private final DataSource dataSource;
    private final List<String> packages;

    private SpringHost(DataSource transactional, @Nullable DataSource other, List<String> packages) {
        transactions = new JdbcTransactions(transactional);
        dataSource = other == null ? transactions.dataSource() : other;
        this.packages = packages;
    }

    /** Present while a bean that has a DataSource makes its scheduler, unless the properties lead to another database. */
    public static Optional<Host> current(Properties properties) {
        DataSource dataSource = SchedulerFactoryBean.getConfigTimeDataSource();
        if (dataSource == null || hasOwnDataSource(properties)) {
            return Optional.empty();
        }
        return Optional.of(new SpringHost(
                dataSource,
                SchedulerFactoryBean.getConfigTimeNonTransactionalDataSource(),
                SchedulerFactoryBean.getConfigTimeResourceLoader() instanceof ConfigurableApplicationContext context
                        ? packagesOf(context.getBeanFactory())
                        : List.of()));
    }

    /** Quartz's own stores use the data source that they name, whatever the bean was given. */
    private static boolean hasOwnDataSource(Properties properties) {
        String store = properties
                .getProperty(StdSchedulerFactory.PROP_JOB_STORE_CLASS, "")
                .strip();
        String name =
                properties.getProperty("org.quartz.jobStore.dataSource", "").strip();
        String settings = StdSchedulerFactory.PROP_DATASOURCE_PREFIX + "." + name + ".";
        return !store.equals(SPRINGS_STORE)
                && properties.stringPropertyNames().stream().anyMatch(key -> key.startsWith(settings));
    }

    private static List<String> packagesOf(BeanFactory beans) {
        boolean boot = ClassUtils.isPresent(
                "org.springframework.boot.autoconfigure.AutoConfigurationPackages", SpringHost.class.getClassLoader());
        return boot && AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
    }

    @Override
    public DataSource dataSource() {
        return dataSource;
    }

    @Override
    public <T> T join(Function<@Nullable Transaction, T> call) {
        return call.apply(transactions.current());
    }

    @Override
    public List<String> packages() {
        return packages;
    }
}
