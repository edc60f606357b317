package dev.tockwork.time;

import java.io.IOException;
import java.io.StringReader;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import net.fortuna.ical4j.data.CalendarParserImpl;
import net.fortuna.ical4j.data.ContentHandler;
import net.fortuna.ical4j.data.ParserException;
import net.fortuna.ical4j.data.UnfoldingReader;
import net.fortuna.ical4j.model.TimeZoneRegistry;
import net.fortuna.ical4j.model.TimeZoneRegistryImpl;

/**
 * Collects the events of an iCalendar file from ical4j's parser. Its model is left alone: that can be configured to
 * download zone definitions, and adds each file's zones to the whole JVM.
 */
final class IcsFile implements ContentHandler {
    private final List<IcsEvent> events = new ArrayList<>();
    private final List<String> components = new ArrayList<>();
    private List<IcsEvent.Property> properties = new ArrayList<>();
    private Map<String, String> parameters = new HashMap<>();
    private String value = "";

    private IcsFile() {}

    static List<IcsEvent> events(String text) throws IOException {
        // The parser trips over what editors leave: a byte order mark, trailing spaces, other line ends or none.
        String tidy = text.replace("\uFEFF", "")
                .lines()
                .map(line ->
                        line.isBlank() || line.startsWith("BEGIN:") || line.startsWith("END:") ? line.strip() : line)
                .collect(Collectors.joining("\n", "", "\n"));
        IcsFile file = new IcsFile();
        try {
            new CalendarParserImpl(true).parse(new UnfoldingReader(new StringReader(tidy), true), file);
        } catch (ParserException e) {
            throw new IllegalArgumentException("This is not an iCalendar file in UTF-8: " + e.getMessage(), e);
        }
        return file.events;
    }

    /** The zone of this IANA or Windows name. */
    static ZoneId zone(String name) {
        if (ZoneId.getAvailableZoneIds().contains(name)) {
            return ZoneId.of(name);
        }
        try {
            // Initializing this class fills ZONE_ALIASES from ical4j's own jar.
            Class.forName(TimeZoneRegistryImpl.class.getName(), true, TimeZoneRegistryImpl.class.getClassLoader());
            return ZoneId.of(name, TimeZoneRegistry.ZONE_ALIASES);
        } catch (ClassNotFoundException | DateTimeException e) {
            throw new IllegalArgumentException("its TZID '" + name + "' is neither an IANA nor a Windows zone", e);
        }
    }

    @Override
    public void startCalendar() {}

    @Override
    public void endCalendar() {}

    @Override
    public void startComponent(String name) {
        components.add(name.strip().toUpperCase(Locale.ROOT));
    }

    @Override
    public void endComponent(String name) {
        if (inEvent()) {
            events.add(new IcsEvent(properties));
            properties = new ArrayList<>();
        }
        components.remove(components.size() - 1);
    }

    @Override
    public void startProperty(String name) {
        parameters = new HashMap<>();
    }

    @Override
    public void parameter(String name, String value) {
        parameters.put(name.toUpperCase(Locale.ROOT), value.replace("\"", ""));
    }

    @Override
    public void propertyValue(String value) {
        this.value = value.strip();
    }

    @Override
    public void endProperty(String name) {
        if (inEvent()) {
            properties.add(new IcsEvent.Property(name.strip().toUpperCase(Locale.ROOT), parameters, value));
        }
    }

    /** False inside an event's alarm, which has a DURATION of its own. */
    private boolean inEvent() {
        return components.equals(List.of("VEVENT"));
    }
}
