package dev.tockwork.quartz.spring;

import dev.tockwork.quartz.TockworkJobStore;
import dev.tockwork.quartz.TockworkSchedulerFactory;
import java.util.Objects;
import java.util.Properties;
import org.quartz.SchedulerException;
import org.quartz.SchedulerMetaData;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.PropertiesParser;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanInitializationException;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.jta.JtaTransactionManager;

/**
 * Gives each {@link SchedulerFactoryBean} Tockwork's factory, which leaves a scheduler in memory to Quartz. The bean has no
 * getters, so its fields are read.
 */
final class QuartzTakeover implements BeanPostProcessor, PriorityOrdered {
    private static final String STARTERS_BACKEND = "tockworkBackend";

    private final BeanFactory beans;
    private final BootSettings settings;

    QuartzTakeover(BeanFactory beans, Environment environment) {
        this.beans = beans;
        settings = new BootSettings(environment);
    }

    /** Ahead of the application's post-processors, which may need a scheduler themselves. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof SchedulerFactoryBean scheduler) {
            takeOver(scheduler, name);
        }
        return bean;
    }

    /** Nobody should believe that they have moved while a scheduler still fires from Quartz's tables. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof SchedulerFactoryBean factory) {
            try {
                SchedulerMetaData scheduler = factory.getScheduler().getMetaData();
                if (!scheduler.isSchedulerRemote()
                        && scheduler.isJobStoreSupportsPersistence()
                        && scheduler.getJobStoreClass() != TockworkJobStore.class) {
                    factory.destroy();
                    throw refusal(
                            name, "it has a SchedulerFactory of its own. Make that extend TockworkSchedulerFactory");
                }
            } catch (SchedulerException e) {
                throw new BeanInitializationException("Could not inspect scheduler '" + name + "'", e);
            }
        }
        return bean;
    }

    private void takeOver(SchedulerFactoryBean bean, String name) {
        DirectFieldAccessor fields = new DirectFieldAccessor(bean);
        if (fields.getPropertyValue("dataSource") != null
                && fields.getPropertyValue("transactionManager") instanceof JtaTransactionManager) {
            throw refusal(name, "its transactionManager is JTA's, and JTA is not supported");
        }
        if (beans.containsBean(STARTERS_BACKEND) && settings.othersMakeTheTables()) {
            // That bean waits for whoever makes the tables.
            beans.getBean(STARTERS_BACKEND);
        }
        Object factory = fields.getPropertyValue("schedulerFactory");
        Class<?> type = (Class<?>) Objects.requireNonNull(fields.getPropertyValue("schedulerFactoryClass"));
        if (factory == null) {
            // Spring 7's default is a private subclass.
            if (type == StdSchedulerFactory.class || type.getEnclosingClass() == SchedulerFactoryBean.class) {
                bean.setSchedulerFactoryClass(TockworkSchedulerFactory.class);
            }
            bean.setQuartzProperties(settings.addTo((Properties) fields.getPropertyValue("quartzProperties")));
        } else if (factory.getClass() == StdSchedulerFactory.class) {
            TockworkSchedulerFactory replacement = new TockworkSchedulerFactory();
            if (new DirectFieldAccessor(factory).getPropertyValue("cfg") instanceof PropertiesParser given) {
                replacement.initialize(settings.addTo(given.getUnderlyingProperties()));
            }
            bean.setSchedulerFactory(replacement);
        }
    }

    private static BeanInitializationException refusal(String bean, String reason) {
        return new BeanInitializationException("Tockwork cannot take over scheduler '" + bean + "': " + reason
                + ". To stay on Quartz, set tockwork.quartz.enabled=false.");
    }
}
