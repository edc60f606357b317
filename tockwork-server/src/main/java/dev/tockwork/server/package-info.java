/** The standalone program. */
@NullMarked
package dev.tockwork.server;

import org.jspecify.annotations.NullMarked;
