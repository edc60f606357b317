package dev.tockwork.quartz;

import dev.tockwork.Transaction;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Stages;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;

/** Runs each call of the API in one transaction: the caller's if the host knows of one, and otherwise its own. */
record Calls(Model model, Host host, Ledger.Access access) {
    private static final int MAX_TRIES = 10;

    interface Step<T> {
        T apply(Edit edit) throws JobPersistenceException;
    }

    interface Action {
        void apply(Edit edit) throws JobPersistenceException;
    }

    <T> T read(Step<T> step) throws JobPersistenceException {
        return call(transaction -> access.read(
                transaction, ledger -> Stages.attempt(() -> Stages.of(step.apply(new Edit(model, ledger, false))))));
    }

    <T> T edit(Step<T> step) throws JobPersistenceException {
        return call(transaction -> access.edit(
                transaction,
                ledger -> Stages.attempt(() -> {
                    for (int tries = 1; ; tries++) {
                        try {
                            return Stages.of(apply(step, new Edit(model, ledger, tries > 1)));
                        } catch (Entries.Overtaken e) {
                            if (tries == MAX_TRIES) {
                                throw e;
                            }
                        }
                    }
                })));
    }

    void change(Action action) throws JobPersistenceException {
        edit(edit -> {
            action.apply(edit);
            return true;
        });
    }

    private static <T> T apply(Step<T> step, Edit edit) throws JobPersistenceException {
        T result = step.apply(edit);
        edit.flush();
        return result;
    }

    private <T> T call(Function<@Nullable Transaction, CompletableFuture<T>> work) throws JobPersistenceException {
        try {
            return host.join(work).join();
        } catch (RuntimeException e) {
            Throwable cause = Stages.cause(e);
            throw cause instanceof JobPersistenceException refusal
                    ? refusal
                    : new JobPersistenceException(String.valueOf(cause.getMessage()), cause);
        }
    }
}
