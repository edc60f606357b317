/** The command line. Only {@code serve} starts Spring. */
@NullMarked
package dev.tockwork.server.cli;

import org.jspecify.annotations.NullMarked;
