/** Converts a crontab to a jobs file. */
@NullMarked
package dev.tockwork.server.crontab;

import org.jspecify.annotations.NullMarked;
