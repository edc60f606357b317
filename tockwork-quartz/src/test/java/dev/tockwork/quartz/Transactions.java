package dev.tockwork.quartz;

import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Properties;
import java.util.function.Function;
import javax.sql.DataSource;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.jdbcjobstore.JobStoreCMT;

/** Nodes whose calls run in a transaction of the test's, as Spring's do in that of their caller. */
final class Transactions {
    private Transactions() {}

    static Scheduler nodeIn(Cluster cluster, Connection connection) throws SchedulerException {
        if (cluster.backend.tockwork) {
            return cluster.node(
                    new TockworkSchedulerFactory() {
                        @Override
                        protected Host host(Properties properties) {
                            return hostIn(cluster, connection);
                        }
                    },
                    cluster.properties());
        }
        Connection unclosed = (Connection) Proxy.newProxyInstance(
                Transactions.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(connection, arguments));
        return cluster.node(
                "jobStore.class=" + JobStoreCMT.class.getName(),
                "jobStore.dataSource=" + Cluster.source(() -> unclosed),
                "jobStore.nonManagedTXDataSource=" + Cluster.source(cluster.backend.pool()::getConnection));
    }

    static Host hostIn(Cluster cluster, Connection connection) {
        return new Host() {
            @Override
            public DataSource dataSource() {
                return cluster.backend.pool();
            }

            @Override
            public <T> T join(Function<Transaction, T> call) {
                return call.apply(JdbcStore.transaction(connection));
            }
        };
    }
}
