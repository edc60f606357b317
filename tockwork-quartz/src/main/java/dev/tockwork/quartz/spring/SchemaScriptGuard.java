package dev.tockwork.quartz.spring;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanInitializationException;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/**
 * Boot's script for Quartz's tables begins by dropping them. Where they exist it does not run: they hold jobs that are still
 * to be imported, or the way back.
 */
final class SchemaScriptGuard implements BeanPostProcessor, PriorityOrdered {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaScriptGuard.class);

    /** Ahead of the application's post-processors, which may need a scheduler themselves. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (isQuartzInitializer(bean.getClass())) {
            DirectFieldAccessor fields = new DirectFieldAccessor(bean);
            if (String.valueOf(fields.getPropertyValue("settings.mode")).equals("ALWAYS")) {
                LOG.warn(
                        "spring.quartz.jdbc.initialize-schema=always no longer empties the scheduler at each start. If you"
                                + " rely on that, set spring.quartz.overwrite-existing-jobs=true, or call Scheduler.clear()");
            }
            if (hasQuartzTables((DataSource) Objects.requireNonNull(fields.getPropertyValue("dataSource")))) {
                fields.setPropertyValue("settings.mode", "NEVER");
                LOG.info("Quartz's tables are kept as they are, whatever spring.quartz.jdbc.initialize-schema says");
            }
        }
        return bean;
    }

    /** Its package differs between Boot 3 and 4. */
    private static boolean isQuartzInitializer(@Nullable Class<?> type) {
        return type != null
                && (type.getName().endsWith(".QuartzDataSourceScriptDatabaseInitializer")
                        || isQuartzInitializer(type.getSuperclass()));
    }

    /** Under any prefix, since the script may be the application's own. */
    private static boolean hasQuartzTables(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection();
                ResultSet tables = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (tables.next()) {
                if (tables.getString("TABLE_NAME").toUpperCase(Locale.ROOT).endsWith("FIRED_TRIGGERS")) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            throw new BeanInitializationException("Could not look for Quartz's tables", e);
        }
    }
}
