package dev.tockwork.spring;

import dev.tockwork.Tockwork;
import dev.tockwork.r2dbc.ReactiveClient;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;

@ConditionalOnClass(name = "reactor.core.publisher.Mono")
final class ReactorConfiguration {
    @Bean
    ReactiveClient tockworkReactiveClient(Tockwork tockwork, Backend<?> backend) {
        return ReactiveClient.of(TransactionSynchronizationManager.forCurrentTransaction()
                .onErrorComplete(NoTransactionException.class)
                .filter(context -> context.isActualTransactionActive() && context.isSynchronizationActive())
                .mapNotNull(backend::current)
                .map(tockwork::within)
                .defaultIfEmpty(tockwork));
    }
}
