/** What the operations API reads, and its record of who did what. Every reading has a bounded cost. */
@NullMarked
package dev.tockwork.engine.operations;

import org.jspecify.annotations.NullMarked;
