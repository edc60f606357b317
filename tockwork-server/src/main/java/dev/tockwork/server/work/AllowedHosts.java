package dev.tockwork.server.work;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The servers that HTTP jobs from the API may call. Names are compared as written, and never resolved. */
public final class AllowedHosts {
    private static final Pattern ENTRY =
            Pattern.compile("((?:\\*\\.)?[a-z0-9-]+(?:\\.[a-z0-9-]+)*|\\[[0-9a-f:.]+])(?::(\\d{1,5}))?");

    /** Without a port, it allows the standard one of http or https. */
    private record Entry(String host, int port) {
        boolean allows(URI uri) {
            String asked = uri.getHost().toLowerCase(Locale.ROOT);
            int standard = uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
            return (host.startsWith("*.") ? asked.endsWith(host.substring(1)) : asked.equals(host))
                    && HttpExchange.port(uri) == (port < 0 ? standard : port);
        }
    }

    private final List<Entry> entries;

    public AllowedHosts(List<String> hosts) {
        entries = hosts.stream().map(AllowedHosts::entry).toList();
    }

    private static Entry entry(String text) {
        Matcher entry = ENTRY.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!entry.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a host to allow, such as example.com, example.com:8443 or *.example.com");
        }
        return new Entry(entry.group(1), entry.group(2) == null ? -1 : Integer.parseInt(entry.group(2)));
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    void check(URI uri) {
        if (entries.stream().noneMatch(entry -> entry.allows(uri))) {
            throw new IllegalArgumentException(uri.getHost() + ":" + HttpExchange.port(uri)
                    + " is not among the hosts that this server was started with in --allow-host");
        }
    }
}
