package dev.tockwork.test;

import dev.tockwork.spi.Database;
import dev.tockwork.spi.HandlerTransaction;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The real store, with each call finished before it returns, so that the loop has no work in flight to account for.
 * While a handler's transaction holds SQLite's one write lock, the engine's calls are put off: they would block the
 * loop, which has to go on to time that handler out.
 */
final class SteppedStore implements Store<Connection> {
    private static final Set<String> ENDINGS = Set.of("finish", "rollback", "abort");

    private final TestDatabase file;
    private final Loop loop;
    private final Set<Object> openTransactions = new HashSet<>();
    private final List<Runnable> putOff = new ArrayList<>();

    SteppedStore(TestDatabase file, Loop loop) {
        this.file = file;
        this.loop = loop;
    }

    @Override
    @SuppressWarnings("unchecked")
    public CompletableFuture<Database<Connection>> open(boolean migrate) {
        return file.store().open(migrate).thenApply(database ->
                (Database<Connection>) stepped(Database.class, database));
    }

    synchronized boolean handlerHoldsLock() {
        return !openTransactions.isEmpty();
    }

    private Object stepped(Class<?> role, Object real) {
        return Proxy.newProxyInstance(role.getClassLoader(), new Class<?>[] {role}, (proxy, method, arguments) -> {
            try {
                return method.getReturnType() == CompletableFuture.class
                        ? whenUnlocked(() -> (CompletableFuture<?>) invoke(real, method, arguments))
                        : invoke(real, method, arguments);
            } finally {
                if (role == HandlerTransaction.class && ENDINGS.contains(method.getName())) {
                    ended(real);
                }
            }
        });
    }

    private static Object invoke(Object real, Method method, Object[] arguments) throws Exception {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private CompletableFuture<?> whenUnlocked(Callable<CompletableFuture<?>> call) {
        synchronized (this) {
            if (loop.isCurrentThread() && handlerHoldsLock()) {
                CompletableFuture<Boolean> unlocked = new CompletableFuture<>();
                putOff.add(() -> unlocked.complete(true));
                return unlocked.thenCompose(_ -> whenUnlocked(call));
            }
        }
        return finish(call);
    }

    private CompletableFuture<?> finish(Callable<CompletableFuture<?>> call) {
        Activity worker = loop.currentWorker();
        if (worker != null) {
            worker.inDatabase(true);
        }
        CompletableFuture<?> result = Stages.attempt(() -> call.call().thenApply(this::follow));
        Stages.quietly(result).join();
        if (worker != null) {
            worker.inDatabase(false);
        }
        return result;
    }

    private synchronized @Nullable Object follow(@Nullable Object result) {
        if (result instanceof HandlerTransaction<?>) {
            openTransactions.add(result);
            return stepped(HandlerTransaction.class, result);
        }
        return result instanceof NodeStore ? stepped(NodeStore.class, result) : result;
    }

    private synchronized void ended(Object transaction) {
        openTransactions.remove(transaction);
        putOff.forEach(loop::execute);
        putOff.clear();
    }
}
