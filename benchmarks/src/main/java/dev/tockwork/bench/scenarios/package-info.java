/** One class for each kind of measurement. */
@NullMarked
package dev.tockwork.bench.scenarios;

import org.jspecify.annotations.NullMarked;
