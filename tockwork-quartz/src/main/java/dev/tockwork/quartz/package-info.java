/** Quartz's API on Tockwork's engine. Start with {@link dev.tockwork.quartz.TockworkSchedulerFactory}. */
@NullMarked
package dev.tockwork.quartz;

import org.jspecify.annotations.NullMarked;
