/**
 * A running node. A job goes from the {@code Claimer} through the {@code Intake} to the {@code Dispatcher}, is run by
 * the {@code Runner}, and its outcome is written by the {@code Settler}. The {@code Heartbeat} keeps the lease, and the
 * {@code Watchdog} acts on deadlines.
 *
 * <p>All state belongs to the platform's loop thread, except that of {@code Attempt} and {@code Dispatcher}, which the
 * workers share. Monotonic times are in nanoseconds and are named so; all others are the database's microseconds.
 */
@NullMarked
package dev.tockwork.engine.node;

import org.jspecify.annotations.NullMarked;
