package dev.tockwork.faults;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pool that breaks the engine on purpose: it cuts owner and token out of the statement that completes jobs. */
final class NoOwnershipCheck extends HikariDataSource {
    static final String REMOVED = "removed the ownership check";

    private static final Pattern CHECK = Pattern.compile("(owner = \\S+) AND token = \\S+");

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        InvocationHandler rewriting = (proxy, method, args) -> {
            if (method.getName().equals("prepareStatement")) {
                args[0] = withoutCheck((String) args[0]);
            }
            try {
                return method.invoke(connection, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return (Connection)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Connection.class}, rewriting);
    }

    private static String withoutCheck(String sql) {
        Matcher check = CHECK.matcher(sql);
        if (!check.find()) {
            return sql;
        }
        System.out.println(REMOVED);
        return check.replaceAll("($1 OR TRUE)"); // Keeps the parameter.
    }
}
