package dev.tockwork.server.cli;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** Which firings to print, and how. */
final class PreviewOptions {
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss xxx", Locale.ENGLISH);

    @Option(
            names = "--from",
            paramLabel = "INSTANT",
            description = "As of this time, such as 2027-03-27T00:00:00Z. Default: now.")
    Instant from = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @Option(names = "--count", paramLabel = "N", description = "How many firings, up to 1,000. Default: 5.")
    int count = 5;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    void check(Subcommand command) {
        if (count < 1 || count > 1000) {
            throw command.misuse("--count must be from 1 to 1,000");
        }
    }

    static void print(Terminal terminal, List<Instant> firings, ZoneId zone) {
        firings.forEach(firing -> terminal.line("  " + firing + "  " + LOCAL.format(firing.atZone(zone))));
        if (firings.isEmpty()) {
            terminal.line("  No firing is coming.");
        }
    }
}
