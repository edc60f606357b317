package dev.tockwork.engine.rules;

import org.jspecify.annotations.Nullable;

/**
 * What is known against a job whose nodes, or connections, keep dying.
 *
 * <p>From its second loss a job runs on trial: marked before it starts, and beside few other jobs on trial. Each loss
 * halves that company, so a job that kills its JVM ends up alone, and only then earns strikes.
 *
 * @param crowd how many jobs may be on trial on its node, itself included; 0 if it needs no trial
 * @param disconnections how many runs in a row have lost the connection of their transaction
 */
public record Suspicion(int losses, int strikes, int crowd, boolean onTrial, int disconnections) {
    private static final Suspicion NONE = new Suspicion(0, 0, 0, false, 0);
    private static final int FIRST_CROWD = 16;
    static final int STRIKES = 3;

    public static Suspicion read(@Nullable String json) {
        return Json.readIfSound(json, Suspicion.class).orElse(NONE);
    }

    /** After the loss of a node that held {@code held} jobs, {@code trials} of them on trial. */
    Suspicion lost(int held, int trials) {
        boolean sole = held == 1 || (onTrial && trials == 1);
        int nextCrowd = crowd;
        if (onTrial) {
            nextCrowd = Math.max(1, trials / 2);
        } else if (crowd == 0 && losses > 0) {
            nextCrowd = Math.clamp(held / 2, 1, FIRST_CROWD);
        }
        return new Suspicion(losses + 1, sole ? strikes + 1 : strikes, nextCrowd, false, disconnections);
    }

    Suspicion trial(boolean onTrial) {
        return new Suspicion(losses, strikes, crowd, onTrial, disconnections);
    }

    /** Whether a broken connection still spends no retry. A job that breaks it every time must fail in the end. */
    public boolean excusesDisconnection() {
        return disconnections < STRIKES;
    }

    Suspicion disconnected() {
        return new Suspicion(losses, strikes, crowd, false, disconnections + 1);
    }

    String json() {
        return Json.write(this);
    }
}
