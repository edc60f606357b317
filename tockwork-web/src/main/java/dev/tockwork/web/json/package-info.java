/** The form of schedules and calendars that people write: in the REST API, the editor and the server's jobs file. */
@NullMarked
package dev.tockwork.web.json;

import org.jspecify.annotations.NullMarked;
