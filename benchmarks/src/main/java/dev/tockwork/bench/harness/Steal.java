package dev.tockwork.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Linux's count of processor time, and of the part that a virtual machine wanted and its host gave to others. */
public record Steal(long stolen, long all) {
    private static final int STEAL_COLUMN = 7;

    /** Zero on other systems. */
    public static Steal soFar() {
        try {
            long[] ticks = Arrays.stream(
                            Files.readAllLines(Path.of("/proc/stat")).getFirst().split(" +"))
                    .skip(1)
                    .limit(STEAL_COLUMN + 1)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Steal(ticks[STEAL_COLUMN], Arrays.stream(ticks).sum());
        } catch (IOException notLinux) {
            return new Steal(0, 0);
        }
    }

    /** The share of processor time that has been stolen since this reading. */
    public double percentSince() {
        Steal now = soFar();
        return 100.0 * (now.stolen - stolen) / Math.max(1, now.all - all);
    }
}
