package dev.tockwork.server.cli;

import java.util.OptionalLong;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A job or a schedule. */
final class Target {
    @Parameters(paramLabel = "ID|NAME", description = "A job's id, or a schedule's name.")
    String name = "";

    @Option(names = "--schedule", description = "Take it for a schedule's name, though it is a number.")
    private boolean schedule;

    OptionalLong jobId() {
        return !schedule && name.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(name)) : OptionalLong.empty();
    }
}
