package dev.tockwork.engine.node;

import dev.tockwork.Outcome;
import dev.tockwork.engine.rules.Ending;
import dev.tockwork.engine.rules.ErrorText;
import dev.tockwork.spi.Micros;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a handler did into the ending of its attempt. */
final class Verdicts {
    private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);
    private static final Duration LONGEST_SNOOZE = Duration.ofDays(36_500);

    private Verdicts() {}

    static Ending returned(Attempt attempt, Outcome outcome, String node, Ending.Span span) {
        if (outcome instanceof Outcome.Snooze snooze) {
            Duration delay = snooze.delay().compareTo(LONGEST_SNOOZE) > 0 ? LONGEST_SNOOZE : snooze.delay();
            return new Ending(Ending.Kind.SNOOZED, node, span, delay.isNegative() ? 0 : Micros.of(delay), null, null);
        }
        if (outcome instanceof Outcome.GiveUp giveUp) {
            String reason = ErrorText.clean(giveUp.reason());
            if (attempt.stopReason() != null && attempt.stopReason() != Attempt.Stop.TIMEOUT) {
                return interrupted(attempt, attempt.stopReason(), node, span);
            }
            LOG.error("Gave up on {}: {}", attempt, reason.lines().findFirst().orElse(""));
            return new Ending(Ending.Kind.FAILED, node, span, null, reason, null);
        }
        return new Ending(Ending.Kind.DONE, node, span, null, null, attempt.savedState);
    }

    static Ending threw(Attempt attempt, Throwable failure, Context context, Ending.Span span) {
        String node = context.settings.name();
        Attempt.Stop stop = attempt.stopReason();
        if (stop != null && stop != Attempt.Stop.TIMEOUT) {
            return interrupted(attempt, stop, node, span);
        }
        String error = ErrorText.of(failure);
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
        return new Ending(Ending.Kind.FAILED, node, span, delay, error, null);
    }

    /** The engine stopped it, so it is not the job's failure. */
    static Ending interrupted(Attempt attempt, Attempt.Stop stop, String node, Ending.Span span) {
        Long delay = attempt.kind.type.isAtMostOnce() ? null : 0L;
        return new Ending(Ending.Kind.INTERRUPTED, node, span, delay, stop.text, null);
    }
}
