/** A real PostgreSQL, a faulty network and child JVMs for Tockwork's own tests. Not published. */
@NullMarked
package dev.tockwork.testing;

import org.jspecify.annotations.NullMarked;
