/** One adapter for each measured scheduler. */
@NullMarked
package dev.tockwork.bench.contestants;

import org.jspecify.annotations.NullMarked;
