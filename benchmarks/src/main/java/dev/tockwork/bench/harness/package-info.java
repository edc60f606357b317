/** Databases, child JVMs, statistics and the report. */
@NullMarked
package dev.tockwork.bench.harness;

import org.jspecify.annotations.NullMarked;
