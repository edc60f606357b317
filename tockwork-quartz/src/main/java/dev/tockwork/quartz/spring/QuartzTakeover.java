package dev.tockwork.quartz.spring;

import dev.tockwork.quartz.TockworkJobStore;
import dev.tockwork.quartz.TockworkSchedulerFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;
import org.quartz.SchedulerMetaData;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.utils.PropertiesParser;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanInitializationException;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.util.CollectionUtils;

/**
 * Gives each {@link SchedulerFactoryBean} Tockwork's factory, which leaves a scheduler in memory to Quartz. The bean has no
 * getters, so its fields are read.
 */
final class QuartzTakeover implements BeanPostProcessor {
    private static final String STARTERS_BACKEND = "tockworkBackend";

    private final BeanFactory beans;
    private final Environment environment;

    QuartzTakeover(BeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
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
        if (beans.containsBean(STARTERS_BACKEND) && environment.containsProperty("tockwork.tables.mode")) {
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
            bean.setQuartzProperties(withSettings((Properties) fields.getPropertyValue("quartzProperties")));
        } else if (factory.getClass() == StdSchedulerFactory.class) {
            TockworkSchedulerFactory replacement = new TockworkSchedulerFactory();
            if (new DirectFieldAccessor(factory).getPropertyValue("cfg") instanceof PropertiesParser given) {
                replacement.initialize(withSettings(given.getUnderlyingProperties()));
            }
            bean.setSchedulerFactory(replacement);
        }
    }

    /** These reach beans that {@code spring.quartz.properties} does not, and keep a scheduler in the starter's tables. */
    private Properties withSettings(@Nullable Properties given) {
        Map<String, String> settings = new HashMap<>();
        Map.of(
                        "import", "tockwork.quartz.import",
                        "importSkip", "tockwork.quartz.import-skip",
                        "importFence", "tockwork.quartz.import-fence",
                        "importOldNodesStopped", "tockwork.quartz.import-old-nodes-stopped",
                        "allow", "tockwork.quartz.allow",
                        "schema", "tockwork.tables.schema",
                        "tablePrefix", "tockwork.tables.prefix")
                .forEach((ours, boots) -> text(boots).ifPresent(value -> settings.put(ours, value)));
        text("tockwork.tables.mode")
                .filter(mode -> !mode.equalsIgnoreCase("create"))
                .ifPresent(mode -> settings.put("verifySchemaOnly", "true"));
        Properties merged = new Properties();
        settings.forEach((setting, value) -> merged.setProperty("org.quartz.tockwork." + setting, value));
        CollectionUtils.mergePropertiesIntoMap(given, merged);
        return merged;
    }

    /** A YAML list is as good as values with commas between. */
    private Optional<String> text(String name) {
        return Optional.ofNullable(environment.getProperty(name))
                .or(() -> Optional.ofNullable(Binder.get(environment)
                                .bind(name, Bindable.listOf(String.class))
                                .orElse(null))
                        .map(values -> values.stream()
                                .map(value -> value.replace(",", "\\,"))
                                .collect(Collectors.joining(","))));
    }

    private static BeanInitializationException refusal(String bean, String reason) {
        return new BeanInitializationException("Tockwork cannot take over scheduler '" + bean + "': " + reason
                + ". To stay on Quartz, set tockwork.quartz.enabled=false.");
    }
}
