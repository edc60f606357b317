/**
 * What the engine needs of a database and of the JVM. For those who write a store or an adapter; applications do not
 * use it. A store keeps rows and makes no scheduling decision.
 *
 * <p>Times are microseconds since the epoch by the database's clock, and durations are microseconds.
 */
@NullMarked
package dev.tockwork.spi;

import org.jspecify.annotations.NullMarked;
