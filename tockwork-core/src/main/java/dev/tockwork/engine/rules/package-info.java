/**
 * How stored jobs and schedules change. Each change locks rows into an {@link dev.tockwork.engine.rules.Edit}, decides
 * in plain code with the database's time, and writes the result in a few statements. Nothing here knows of threads.
 */
@NullMarked
package dev.tockwork.engine.rules;

import org.jspecify.annotations.NullMarked;
