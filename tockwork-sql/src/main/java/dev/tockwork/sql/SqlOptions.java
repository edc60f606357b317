package dev.tockwork.sql;

import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The options that every SQL store has.
 *
 * @param clock the time of an embedded database, which has no clock of its own
 */
public record SqlOptions(@Nullable String schema, String tablePrefix, Duration idleTransactionTimeout, Clock clock) {
    public static final SqlOptions DEFAULTS =
            new SqlOptions(null, "tockwork_", Duration.ofMinutes(2), Clock.systemUTC());

    /** Names go into statements as they are, so only plain ones pass. */
    void check() {
        if (schema != null && !schema.matches("[A-Za-z_][A-Za-z0-9_-]{0,62}")) {
            throw new IllegalArgumentException(
                    "schema must be up to 63 letters, digits, '_' and '-', but is '" + schema + "'");
        }
        if (!tablePrefix.matches("[a-z_][a-z0-9_]{0,29}")) {
            throw new IllegalArgumentException(
                    "tablePrefix must be 1 to 30 lower-case letters, digits and '_', but is '" + tablePrefix + "'");
        }
        if (idleTransactionTimeout.compareTo(Duration.ofSeconds(1)) < 0
                || idleTransactionTimeout.compareTo(Duration.ofDays(7)) > 0) {
            throw new IllegalArgumentException(
                    "idleTransactionTimeout must be from 1 second to 7 days, but is " + idleTransactionTimeout);
        }
    }
}
