package dev.tockwork.engine.node;

import dev.tockwork.Client;
import dev.tockwork.Firing;
import dev.tockwork.Progress;
import dev.tockwork.Run;
import dev.tockwork.Transaction;
import dev.tockwork.Workflow;
import dev.tockwork.engine.rules.FiringNote;
import dev.tockwork.engine.rules.JobContext;
import dev.tockwork.spi.Micros;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attempt as its handler sees it. */
final class RunView implements Run {
    private final Attempt attempt;
    private final Context node;
    private final Services services;
    private final @Nullable Transaction transaction;

    RunView(Attempt attempt, Context node, @Nullable Transaction transaction) {
        this.attempt = attempt;
        this.node = node;
        services = node.services;
        this.transaction = transaction;
    }

    @Override
    public long jobId() {
        return attempt.jobId();
    }

    @Override
    public String type() {
        return attempt.kind.type.name();
    }

    @Override
    public Optional<String> key() {
        return Optional.ofNullable(attempt.key);
    }

    @Override
    public int attempt() {
        return attempt.failures + 1;
    }

    @Override
    public long token() {
        return attempt.token();
    }

    @Override
    public Instant dueAt() {
        return Micros.instant(attempt.dueAt);
    }

    @Override
    public Map<String, String> context() {
        return JobContext.read(attempt.context);
    }

    @Override
    public Optional<Firing> firing() {
        return Optional.ofNullable(attempt.note).map(FiringView::new);
    }

    @Override
    public boolean isCancelled() {
        return attempt.stopReason() != null;
    }

    @Override
    public void onCancel(Runnable action) {
        attempt.onStop(action);
    }

    @Override
    public void progress(double fraction, String message) {
        node.progress.put(attempt, new Progress(fraction, message));
    }

    @Override
    public void extend(Workflow steps) {
        attempt.extend(services.graph(steps).asExtension());
    }

    @Override
    public Client client() {
        return services.client(transaction);
    }

    private final class FiringView implements Firing {
        private final FiringNote note;

        FiringView(FiringNote note) {
            this.note = note;
        }

        @Override
        public String schedule() {
            return Objects.requireNonNull(attempt.schedule());
        }

        @Override
        public Instant scheduledAt() {
            return Micros.instant(note.at());
        }

        @Override
        public Optional<Instant> lastSuccessAt() {
            return Optional.ofNullable(note.lastSuccessAt()).map(Micros::instant);
        }

        @Override
        public <S> Optional<S> state(Class<S> type) {
            try {
                return note.state() == null
                        ? Optional.empty()
                        : Optional.ofNullable(type.cast(services.decode(note.state(), type)));
            } catch (Exception e) {
                throw new IllegalStateException(
                        "The state of schedule '" + schedule() + "' is not a " + type.getName(), e);
            }
        }

        @Override
        public void saveState(Object state) {
            attempt.savedState = services.encodeState(state);
        }
    }
}
