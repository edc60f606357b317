/** Runs commands and HTTP calls, and keeps their secrets out of what is recorded. */
@NullMarked
package dev.tockwork.server.work;

import org.jspecify.annotations.NullMarked;
