package dev.tockwork.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One VEVENT, as the file has it. */
record IcsEvent(List<Property> properties) {
    private static final Pattern TIME = Pattern.compile("(\\d{8})(?:T(\\d\\d)(\\d\\d)(\\d\\d)(Z)?)?");

    record Property(String name, Map<String, String> parameters, String value) {}

    /** A date or a time from the file. One that names no zone is in the calendar's. */
    record Time(LocalDateTime local, ZoneId zone, boolean wholeDay) {
        Instant instant() {
            return WallClock.resolve(local, zone);
        }

        Time at(LocalDateTime other) {
            return new Time(other, zone, wholeDay);
        }
    }

    List<Property> all(String name) {
        return properties.stream()
                .filter(property -> property.name().equals(name))
                .toList();
    }

    /** The value of this property, or "" if the event lacks it. */
    String text(String name) {
        return all(name).stream().map(Property::value).findFirst().orElse("");
    }

    List<Time> times(String name, ZoneId calendarZone) {
        List<Time> times = new ArrayList<>();
        for (Property property : all(name)) {
            for (String value : property.value().split(",", -1)) {
                times.add(time(property, value.strip(), calendarZone));
            }
        }
        return times;
    }

    private static Time time(Property property, String value, ZoneId calendarZone) {
        Matcher parts = TIME.matcher(value);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "its " + property.name() + " '" + value + "' is not written like 20271225 or 20271225T090000");
        }
        LocalDate date = LocalDate.parse(parts.group(1), DateTimeFormatter.BASIC_ISO_DATE);
        if (parts.group(2) == null) {
            return new Time(date.atStartOfDay(), calendarZone, true);
        }
        String named = property.parameters().get("TZID");
        ZoneId zone = parts.group(5) != null ? ZoneOffset.UTC : named != null ? IcsFile.zone(named) : calendarZone;
        LocalTime time = LocalTime.parse(parts.group(2) + ":" + parts.group(3) + ":" + parts.group(4));
        return new Time(date.atTime(time), zone, false);
    }
}
