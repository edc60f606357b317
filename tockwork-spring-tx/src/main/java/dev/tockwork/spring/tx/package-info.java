/** Finds the Spring transaction to join. Shared by the starter and the Quartz facade, and not for applications. */
@NullMarked
package dev.tockwork.spring.tx;

import org.jspecify.annotations.NullMarked;
