package dev.tockwork.r2dbc;

import io.r2dbc.spi.Batch;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionMetadata;
import io.r2dbc.spi.IsolationLevel;
import io.r2dbc.spi.Statement;
import io.r2dbc.spi.TransactionDefinition;
import io.r2dbc.spi.ValidationDepth;
import io.r2dbc.spi.Wrapped;
import java.time.Duration;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** A handler's connection. Ending its transaction early would quietly make exactly-once writes repeatable. */
record GuardedConnection(Connection unwrap) implements Connection, Wrapped<Connection> {
    private static Mono<Void> refuse(String method) {
        return Mono.error(() -> new IllegalStateException(
                "A transactional handler must not call " + method + "(): its transaction ends with the job"));
    }

    @Override
    public Publisher<Void> commitTransaction() {
        return refuse("commitTransaction");
    }

    @Override
    public Publisher<Void> rollbackTransaction() {
        return refuse("rollbackTransaction");
    }

    @Override
    public Publisher<Void> setAutoCommit(boolean autoCommit) {
        return autoCommit ? refuse("setAutoCommit") : Mono.empty();
    }

    @Override
    public Publisher<Void> beginTransaction() {
        return Mono.empty();
    }

    @Override
    public Publisher<Void> beginTransaction(TransactionDefinition definition) {
        return Mono.empty();
    }

    @Override
    public Publisher<Void> close() {
        return Mono.empty();
    }

    @Override
    public Batch createBatch() {
        return unwrap.createBatch();
    }

    @Override
    public Statement createStatement(String sql) {
        return unwrap.createStatement(sql);
    }

    @Override
    public Publisher<Void> createSavepoint(String name) {
        return unwrap.createSavepoint(name);
    }

    @Override
    public Publisher<Void> releaseSavepoint(String name) {
        return unwrap.releaseSavepoint(name);
    }

    @Override
    public Publisher<Void> rollbackTransactionToSavepoint(String name) {
        return unwrap.rollbackTransactionToSavepoint(name);
    }

    @Override
    public boolean isAutoCommit() {
        return unwrap.isAutoCommit();
    }

    @Override
    public ConnectionMetadata getMetadata() {
        return unwrap.getMetadata();
    }

    @Override
    public IsolationLevel getTransactionIsolationLevel() {
        return unwrap.getTransactionIsolationLevel();
    }

    @Override
    public Publisher<Void> setTransactionIsolationLevel(IsolationLevel level) {
        return unwrap.setTransactionIsolationLevel(level);
    }

    @Override
    public Publisher<Void> setLockWaitTimeout(Duration timeout) {
        return unwrap.setLockWaitTimeout(timeout);
    }

    @Override
    public Publisher<Void> setStatementTimeout(Duration timeout) {
        return unwrap.setStatementTimeout(timeout);
    }

    @Override
    public Publisher<Boolean> validate(ValidationDepth depth) {
        return unwrap.validate(depth);
    }
}
