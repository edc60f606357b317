package dev.tockwork.spring;

import dev.tockwork.Interceptor;
import dev.tockwork.Listener;
import dev.tockwork.PayloadCodec;
import dev.tockwork.Tockwork;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Builds the application's Tockwork once all beans exist, which lets the beans that have handlers inject a client. One
 * that uses its client before then gets an instance without handlers.
 */
final class Instance implements SmartInitializingSingleton, DisposableBean {
    private final ConfigurableListableBeanFactory beans;
    private final TockworkProperties properties;
    private final Backend<?> backend;
    private volatile @Nullable Tockwork complete;
    private @Nullable Tockwork early;

    Instance(ConfigurableListableBeanFactory beans, TockworkProperties properties, Backend<?> backend) {
        this.beans = beans;
        this.properties = properties;
        this.backend = backend;
    }

    Tockwork get() {
        Tockwork tockwork = complete;
        return tockwork != null ? tockwork : early();
    }

    private synchronized Tockwork early() {
        if (early == null) {
            early = build(backend.builder());
        }
        return early;
    }

    @Override
    public void afterSingletonsInstantiated() {
        complete(backend);
    }

    private <C> void complete(Backend<C> backend) {
        Tockwork.Builder<C> builder = backend.builder();
        Declarations<C> declarations =
                new Declarations<>(beans, properties, backend, builder, Facade.of(this::get, backend::current));
        declarations.declareAll();
        Tockwork tockwork = build(builder);
        complete = tockwork;
        declarations.checkCalendars(tockwork);
    }

    private Tockwork build(Tockwork.Builder<?> builder) {
        properties.applyTo(builder);
        beans.getBeanProvider(PayloadCodec.class).ifAvailable(builder::codec);
        each(Interceptor.class, builder::interceptor);
        each(Listener.class, builder::listener);
        each(TockworkCustomizer.class, customizer -> customizer.customize(builder));
        return builder.build();
    }

    private <T> void each(Class<T> type, Consumer<T> use) {
        beans.getBeanProvider(type).orderedStream().forEach(use);
    }

    @Override
    public void destroy() {
        Tockwork tockwork = complete;
        if (tockwork != null) {
            tockwork.close();
        }
        synchronized (this) {
            if (early != null) {
                early.close();
            }
        }
    }
}
