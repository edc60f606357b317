/** Puts the public API together from the store, the {@code rules} and the {@code node}. Not exported. */
@NullMarked
package dev.tockwork.engine;

import org.jspecify.annotations.NullMarked;
