package dev.tockwork.engine.node;

import dev.tockwork.Outcome;
import dev.tockwork.engine.Checks;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.ErrorText;
import dev.tockwork.spi.Micros;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a handler did into the ending of its attempt. */
final class Verdicts {
    private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);

    private Verdicts() {}

    static Ending returned(Attempt attempt, Outcome outcome, Context context, Ending.Span span) {
        String node = context.settings.name();
        return switch (outcome) {
            case Outcome.Done done -> done(attempt, done.result(), context, span);
            case Outcome.Snooze snooze -> new Ending(Ending.Kind.SNOOZED, node, span, bounded(snooze.delay()), null);
            case Outcome.Fail fail ->
                failed(attempt, ErrorText.clean(fail.reason()), bounded(fail.leastDelay()), context, span);
            case Outcome.GiveUp giveUp -> gaveUp(attempt, ErrorText.clean(giveUp.reason()), node, span);
        };
    }

    private static Ending gaveUp(Attempt attempt, String reason, String node, Ending.Span span) {
        if (attempt.stopReason() != null && attempt.stopReason() != Attempt.Stop.TIMEOUT) {
            return interrupted(attempt, attempt.stopReason(), node, span);
        }
        LOG.error("Gave up on {}: {}", attempt, reason.lines().findFirst().orElse(""));
        return new Ending(Ending.Kind.FAILED, node, span, null, reason);
    }

    private static Ending done(Attempt attempt, @Nullable Object result, Context context, Ending.Span span) {
        String node = context.settings.name();
        try {
            String json = result == null ? null : context.services.encodeResult(result);
            return new Ending(Ending.Kind.DONE, node, span, null, json, attempt.savedState, attempt.extensions());
        } catch (IllegalArgumentException e) {
            // Doing the work again would give the same result.
            return returned(attempt, Outcome.giveUp(String.valueOf(e.getMessage())), context, span);
        }
    }

    private static long bounded(Duration delay) {
        return delay.isNegative() ? 0 : Micros.of(delay.compareTo(Checks.LONGEST) > 0 ? Checks.LONGEST : delay);
    }

    static Ending threw(Attempt attempt, Throwable failure, Context context, Ending.Span span) {
        return failed(attempt, ErrorText.of(failure), 0, context, span);
    }

    /** For a transactional run that failed with its connection broken, unless the engine broke it. */
    static Ending disconnected(Attempt attempt, Throwable failure, long delay, Context context, Ending.Span span) {
        if (attempt.stopReason() != null || attempt.once || !attempt.mayDisconnect) {
            return threw(attempt, failure, context, span);
        }
        return new Ending(
                Ending.Kind.DISCONNECTED,
                context.settings.name(),
                span,
                delay,
                ErrorText.clean("Its connection broke: " + ErrorText.of(failure)));
    }

    private static Ending failed(Attempt attempt, String cause, long leastDelay, Context context, Ending.Span span) {
        String node = context.settings.name();
        Attempt.Stop stop = attempt.stopReason();
        if (stop != null && stop != Attempt.Stop.TIMEOUT) {
            return interrupted(attempt, stop, node, span);
        }
        String error = cause;
        if (stop != null) {
            error = ErrorText.clean("Timed out after " + attempt.kind.type.timeout() + ": " + error);
        }
        Long delay = Backoff.beforeRetry(attempt.kind.type, attempt.failures, context.platform.jitter());
        if (delay == null) {
            LOG.error("Attempt {} at {} failed, and was its last: {}", attempt.failures + 1, attempt, error);
        } else {
            LOG.warn(
                    "Attempt {} at {} failed: {}",
                    attempt.failures + 1,
                    attempt,
                    error.lines().findFirst().orElse(""));
        }
        return new Ending(
                Ending.Kind.FAILED,
                node,
                span,
                delay == null ? null : Long.valueOf(Math.max(delay, leastDelay)),
                error);
    }

    /** The engine stopped it, so it is not the job's failure. */
    static Ending interrupted(Attempt attempt, Attempt.Stop stop, String node, Ending.Span span) {
        Long delay = attempt.kind.type.isAtMostOnce() ? null : 0L;
        return new Ending(Ending.Kind.INTERRUPTED, node, span, delay, stop.text);
    }
}
