package dev.tockwork.faults;

import dev.tockwork.spi.Database;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.JobTable;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Store;
import dev.tockwork.spi.Tables;
import dev.tockwork.spi.Work;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Breaks a store on purpose: a job that a node wants to complete always reads as that node's, under its token. */
final class NoOwnershipCheck {
    /** The way from a store to its jobs. */
    private static final List<Class<?>> WRAPPED =
            List.of(Store.class, Database.class, NodeStore.class, Work.class, Tables.class, JobTable.class);

    private record Claim(long node, long token) {}

    private final Map<Long, Claim> asserted = new ConcurrentHashMap<>();

    private NoOwnershipCheck() {}

    @SuppressWarnings("unchecked")
    static <C> Store<C> in(Store<C> store) {
        return (Store<C>) new NoOwnershipCheck().tamper(store);
    }

    private Object tamper(Object value) {
        if (value instanceof CompletableFuture<?> future) {
            return future.thenApply(this::tamper);
        }
        if (value instanceof List<?> list) {
            list.forEach(this::forgeOwner);
        }
        Class<?>[] roles =
                WRAPPED.stream().filter(role -> role.isInstance(value)).toArray(Class<?>[]::new);
        InvocationHandler handler = (proxy, method, args) -> tamper(call(value, method, args));
        return roles.length == 0 ? value : Proxy.newProxyInstance(getClass().getClassLoader(), roles, handler);
    }

    private Object call(Object target, Method method, Object[] args) throws Throwable {
        for (int i = 0; args != null && i < args.length; i++) {
            if (args[i] instanceof Work<?> || args[i] instanceof Tables) {
                args[i] = tamper(args[i]);
            } else if (args[i] instanceof List<?> list && method.getName().equals("complete")) {
                for (Object item : list) {
                    JobTable.Completion done = (JobTable.Completion) item;
                    asserted.put(done.id(), new Claim((Long) args[0], done.token()));
                }
            }
        }
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private void forgeOwner(Object row) {
        if (row instanceof JobRow job && asserted.containsKey(job.id)) {
            job.owner = asserted.get(job.id).node();
            job.token = asserted.get(job.id).token();
        }
    }
}
