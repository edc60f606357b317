/** The first example. */
@NullMarked
package dev.tockwork.examples;

import org.jspecify.annotations.NullMarked;
