/** Moves the stored jobs of Quartz and db-scheduler in. Start at {@link dev.tockwork.importing.Import}. */
@NullMarked
package dev.tockwork.importing;

import org.jspecify.annotations.NullMarked;
