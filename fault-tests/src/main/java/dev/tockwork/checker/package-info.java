/** Holds the evidence of a test run against Tockwork's promises. Times are microseconds of the machine's clock. */
@NullMarked
package dev.tockwork.checker;

import org.jspecify.annotations.NullMarked;
