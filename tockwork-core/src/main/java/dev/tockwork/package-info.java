/** The public API. Start at {@link dev.tockwork.Tockwork}. */
@NullMarked
package dev.tockwork;

import org.jspecify.annotations.NullMarked;
