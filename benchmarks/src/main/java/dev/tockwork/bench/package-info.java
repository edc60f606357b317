/** The benchmark's command line. */
@NullMarked
package dev.tockwork.bench;

import org.jspecify.annotations.NullMarked;
