package dev.tockwork.spring;

import dev.tockwork.Client;
import dev.tockwork.Limits;
import dev.tockwork.Run;
import dev.tockwork.Schedules;
import dev.tockwork.Tockwork;
import dev.tockwork.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The injected {@link Tockwork}. At each call it picks the client for the transaction that is open at that moment, and
 * it refuses to block an event loop.
 */
record Facade(Class<?> type, Targets targets) implements InvocationHandler {
    private static final boolean REACTOR =
            ClassUtils.isPresent("reactor.core.scheduler.Schedulers", Facade.class.getClassLoader());

    private interface Targets {
        Object of(Method method) throws Exception;
    }

    static Tockwork of(Supplier<Tockwork> instance, Supplier<@Nullable Transaction> current) {
        return proxy(Tockwork.class, method -> {
            Transaction transaction = method.getDeclaringClass() == Tockwork.class ? null : current.get();
            return transaction == null ? instance.get() : instance.get().within(transaction);
        });
    }

    /** The run, with another client. */
    static Run of(Run run, Client client) {
        return proxy(Run.class, method -> method.getReturnType() == Client.class ? client : run);
    }

    /** For a client that is bound to its transaction already. */
    static Client guarded(Client client) {
        return proxy(Client.class, method -> client);
    }

    private static <T> T proxy(Class<T> type, Targets targets) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new Facade(type, targets)));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Its equals would come back here.
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return switch (method.getName()) {
                case "equals" -> arguments != null && proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> type.getSimpleName() + " that joins Spring's transactions";
            };
        }
        if (type == Run.class && method.isDefault()) {
            // So that it uses this run's client.
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        Class<?> returned = method.getReturnType();
        if (returned == Client.class) {
            return type == Run.class ? targets.of(method) : guarded((Client) call(method, arguments));
        }
        // A part of the client, such as schedules(), may be kept in a field and used in later transactions.
        if (arguments == null && returned.isInterface() && returned.getPackage() == Client.class.getPackage()) {
            return proxy(returned, _ -> call(method, null));
        }
        // Over R2DBC, the reply might be due on the very thread that waits for it.
        if (REACTOR && blocks(method) && Publishers.onNonBlockingThread()) {
            throw new IllegalStateException(type.getSimpleName() + "." + method.getName() + " blocks, which thread "
                    + Thread.currentThread().getName()
                    + " must not. Use ReactiveClient, or call it on Schedulers.boundedElastic()");
        }
        return call(method, arguments);
    }

    private static boolean blocks(Method method) {
        Class<?> owner = method.getDeclaringClass();
        return owner == Client.class
                || owner == Schedules.class
                || owner == Limits.class
                || (owner == Tockwork.class && method.getReturnType() == void.class);
    }

    private Object call(Method method, Object @Nullable [] arguments) throws Exception {
        try {
            return method.invoke(targets.of(method), arguments);
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
            throw e;
        }
    }
}
