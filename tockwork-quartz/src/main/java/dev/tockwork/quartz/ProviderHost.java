package dev.tockwork.quartz;

import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerConfigException;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreCMT;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;
import org.quartz.utils.PropertiesParser;

/** One of Quartz's named data sources. Each call of the API is a transaction of its own. */
final class ProviderHost implements Host, DataSource {
    private static final String DATA_SOURCE = "org.quartz.jobStore.dataSource";

    private final ConnectionProvider provider;

    private ProviderHost(ConnectionProvider provider) {
        this.provider = provider;
    }

    static Host of(Properties properties) throws SchedulerConfigException {
        PropertiesParser parser = new PropertiesParser(properties);
        String store = parser.getStringProperty(StdSchedulerFactory.PROP_JOB_STORE_CLASS);
        if (JobStoreCMT.class.getName().equals(store)) {
            throw new SchedulerConfigException("Tockwork cannot honour " + StdSchedulerFactory.PROP_JOB_STORE_CLASS
                    + "=" + store + ": JTA is not supported");
        }
        String name = parser.getStringProperty(DATA_SOURCE);
        if (name == null) {
            throw new SchedulerConfigException(DATA_SOURCE + " is not set");
        }
        ConnectionProvider provider;
        try {
            // By name alone, a scheduler that outlives its shutdown would use and close its successor's pool.
            Method lookUp = DBConnectionManager.class.getDeclaredMethod("getConnectionProvider", String.class);
            lookUp.setAccessible(true);
            provider = (ConnectionProvider) lookUp.invoke(DBConnectionManager.getInstance(), name);
        } catch (ReflectiveOperationException e) {
            throw new SchedulerConfigException("This version of Quartz is not supported", e);
        }
        if (provider == null) {
            throw new SchedulerConfigException(
                    DATA_SOURCE + " is '" + name + "', but there is no data source of that name");
        }
        return new ProviderHost(provider);
    }

    @Override
    public DataSource dataSource() {
        return this;
    }

    @Override
    public void close() throws SQLException {
        provider.shutdown();
    }

    @Override
    public Connection getConnection() throws SQLException {
        return provider.getConnection();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
