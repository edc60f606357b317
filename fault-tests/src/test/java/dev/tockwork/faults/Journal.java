package dev.tockwork.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tockwork.checker.Trace;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One node's record of its runs: a line of JSON as each starts and ends, unbuffered so that it survives SIGKILL. */
final class Journal {
    static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    private final Map<Trace, Trace> latest = new LinkedHashMap<>();
    private long bytesRead;

    Journal(Path directory, String node) {
        file = directory.resolve(node + ".jsonl");
    }

    /** The database runs on this machine, so this is its clock too. */
    static long now() {
        return micros(Instant.now());
    }

    static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    void append(Trace trace) throws IOException {
        // A stream, because an interrupt would close a channel.
        try (var out = new FileOutputStream(file.toFile(), true)) {
            out.write((JSON.writeValueAsString(trace) + "\n").getBytes(UTF_8));
        }
    }

    /** Each run so far, in its latest state. */
    synchronized List<Trace> read() {
        if (Files.notExists(file)) {
            return List.of();
        }
        try (var in = new FileInputStream(file.toFile())) {
            in.skipNBytes(bytesRead);
            String text = new String(in.readAllBytes(), UTF_8);
            String wholeLines = text.substring(0, text.lastIndexOf('\n') + 1);
            bytesRead += wholeLines.getBytes(UTF_8).length;
            for (String line : wholeLines.lines().toList()) {
                Trace trace = JSON.readValue(line, Trace.class);
                latest.put(trace.ended(0, Trace.End.UNFINISHED), trace);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(latest.values());
    }
}
