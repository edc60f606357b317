/** A Quartz application, and its move to Tockwork. */
@NullMarked
package dev.tockwork.examples.migration;

import org.jspecify.annotations.NullMarked;
