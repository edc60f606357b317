package dev.tockwork.quartz.spring;

import dev.tockwork.spring.tx.OpenTransactions;
import org.quartz.Scheduler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.PlatformTransactionManager;

/** Puts every {@link SchedulerFactoryBean} that keeps its jobs in a database on Tockwork, however it is declared. */
@AutoConfiguration(afterName = "dev.tockwork.spring.TockworkAutoConfiguration")
@ConditionalOnClass({Scheduler.class, SchedulerFactoryBean.class, PlatformTransactionManager.class})
@ConditionalOnBooleanProperty(name = "tockwork.quartz.enabled", matchIfMissing = true)
public final class TockworkQuartzAutoConfiguration {
    TockworkQuartzAutoConfiguration() {}

    @Bean
    static QuartzTakeover tockworkQuartzTakeover(BeanFactory beans, Environment environment) {
        return new QuartzTakeover(beans, environment);
    }

    @Bean
    static SchemaScriptGuard tockworkQuartzSchemaScriptGuard() {
        return new SchemaScriptGuard();
    }

    @Bean
    @ConditionalOnMissingBean
    static OpenTransactions tockworkQuartzOpenTransactions() {
        return new OpenTransactions();
    }
}
