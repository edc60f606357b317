/** The real engine and SQL on virtual time. Start with {@link dev.tockwork.test.TockworkTestKit}. */
@NullMarked
package dev.tockwork.test;

import org.jspecify.annotations.NullMarked;
