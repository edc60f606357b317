package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * Fences one scheduler name, and leaves others in the same tables alone. No node fires a trigger without recording that in
 * FIRED_TRIGGERS. Clustered nodes, and those of Spring, write nothing without locking a row of LOCKS, and add one that they
 * do not find.
 */
final class QuartzFence extends Fence {
    private static final String SET_ASIDE = "LOCK_NAME LIKE 'FENCED%'";

    private final String locks;
    private final String fired;
    private final String scheduler;

    QuartzFence(QuartzSource.Settings settings) {
        locks = settings.prefix() + "LOCKS";
        fired = settings.prefix() + "FIRED_TRIGGERS";
        scheduler = settings.scheduler();
    }

    @Override
    void raise(Connection old) throws SQLException {
        String another = "SCHED_NAME <> '" + scheduler + "' OR ";
        Sql.update(
                old,
                "UPDATE " + locks + " SET LOCK_NAME = CONCAT('FENCED_', LOCK_NAME) WHERE SCHED_NAME = ?",
                scheduler);
        check(old, locks, constraint(locks + scheduler), another + SET_ASIDE);
        long latest = Sql.query(
                        old,
                        "SELECT MAX(FIRED_TIME) FROM " + fired + " WHERE SCHED_NAME = ?",
                        row -> row.getLong(1),
                        scheduler)
                .get(0);
        check(old, fired, constraint(fired + scheduler), another + "FIRED_TIME <= " + latest);
    }

    @Override
    void lift(Connection old) throws SQLException {
        drop(old, locks, "CONSTRAINT", constraint(locks + scheduler));
        drop(old, fired, "CONSTRAINT", constraint(fired + scheduler));
        Sql.update(
                old,
                "UPDATE " + locks + " SET LOCK_NAME = REPLACE(LOCK_NAME, 'FENCED_', '') WHERE SCHED_NAME = ? AND "
                        + SET_ASIDE,
                scheduler);
    }
}
