package dev.tockwork.spring;

import dev.tockwork.Tockwork;
import dev.tockwork.spring.tx.OpenTransactions;
import java.util.Set;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Runs Tockwork on the application's database, and offers it as a {@link Tockwork} bean. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "tockwork.enabled", matchIfMissing = true)
@EnableConfigurationProperties(TockworkProperties.class)
@Import({
    HealthConfiguration.Boot3.class,
    HealthConfiguration.Boot4.class,
    ReactorConfiguration.class,
    MicrometerConfiguration.Metrics.class,
    MicrometerConfiguration.Tracing.class
})
public final class TockworkAutoConfiguration {
    TockworkAutoConfiguration() {}

    /** The tables are only looked at through this bean, and so after Liquibase and Flyway have run. */
    @Bean
    @ConditionalOnMissingBean
    @DependsOnDatabaseInitialization
    Backend<?> tockworkBackend(ConfigurableListableBeanFactory beans, TockworkProperties properties) {
        Backends backends = new Backends(beans, properties);
        Backend<?> backend = backends.choose("tockworkBackend");
        if (properties.tables().mode() == TockworkProperties.Mode.FLYWAY) {
            backends.require("org.flywaydb.core.Flyway", "Flyway for tockwork.tables.mode=flyway");
            FlywayTables.migrate(beans, properties.tables());
        }
        return backend;
    }

    @Bean
    Instance tockworkInstance(
            ConfigurableListableBeanFactory beans, TockworkProperties properties, Backend<?> backend) {
        return new Instance(beans, properties, backend);
    }

    @Bean(destroyMethod = "")
    Tockwork tockwork(Instance instance, Backend<?> backend) {
        return Facade.of(instance::get, backend::current);
    }

    @Bean
    NodeLifecycle tockworkLifecycle(ApplicationContext context, Tockwork tockwork, TockworkProperties properties) {
        return new NodeLifecycle(context, tockwork, properties.autoStart());
    }

    @Bean
    static OpenTransactions tockworkOpenTransactions() {
        return new OpenTransactions();
    }

    @Bean
    @ConditionalOnBooleanProperty("tockwork.scheduled.once-per-cluster")
    static BeanFactoryPostProcessor tockworkScheduledMethods(Environment environment) {
        // It is too early for the properties' bean.
        Set<String> excluded = Binder.get(environment)
                .bind("tockwork.scheduled.exclude", Bindable.setOf(String.class))
                .orElseGet(Set::of);
        return beans -> ScheduledMethods.replaceProcessor(beans, excluded);
    }
}
