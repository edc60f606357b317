package dev.tockwork.quartz;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A calendar's entry.
 *
 * @param classes its own and those of its base calendars
 * @param java the serialized calendar
 */
record StoredCalendar(String name, @Nullable String description, List<String> classes, String java) {}
