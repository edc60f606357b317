package dev.tockwork.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A handler's connection. Ending its transaction early would quietly make exactly-once writes repeatable. */
record GuardedConnection(Connection connection, BooleanSupplier ended) implements InvocationHandler {
    static Connection of(Connection connection, BooleanSupplier ended) {
        return (Connection) Proxy.newProxyInstance(
                GuardedConnection.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                new GuardedConnection(connection, ended));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Its equals would come back here.
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        boolean ends = arguments == null
                ? name.equals("commit") || name.equals("rollback")
                : name.equals("setAutoCommit") && (Boolean) arguments[0];
        if (ends) {
            throw new SQLException(
                    "A transactional handler must not call " + name + "(): its transaction ends with the job");
        }
        if (name.equals("close")) {
            return null;
        }
        if (name.equals("equals") && arguments != null) {
            return proxy == arguments[0];
        }
        if (ended.getAsBoolean() && method.getDeclaringClass() != Object.class && !name.equals("isClosed")) {
            // While a pool takes a connection back, a statement on it could commit by itself.
            throw new SQLException("The job's transaction has ended", "08003");
        }
        try {
            return method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}
