/** Time arithmetic: which firing is next. Pure functions, with no clock, thread or storage. Start at {@link Timetable}. */
@NullMarked
package dev.tockwork.time;

import org.jspecify.annotations.NullMarked;
