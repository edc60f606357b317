package dev.tockwork.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A zone's offsets on the days when its clocks are nowhere near changing. On those, a firing needs none of
 * {@link WallClock}'s care, and this table is several times quicker to ask than {@link ZoneRules}.
 */
final class SteadyOffsets {
    static final int UNSTEADY = Integer.MIN_VALUE;

    /** More than any clock has ever jumped. */
    private static final long MARGIN = 2L * Times.DAY;

    private static final Instant TABLE_END = Instant.parse("2100-01-01T00:00:00Z");
    private static final Memo<ZoneId, SteadyOffsets> ZONES = new Memo<>();

    /** The epoch, each clock change, and the table's end. */
    private final long[] edges;

    private final int[] offsets;

    private SteadyOffsets(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        LongStream changes = LongStream.iterate(
                0, at -> at < TABLE_END.getEpochSecond(), at -> WallClock.nextChange(rules, Instant.ofEpochSecond(at)));
        edges = LongStream.concat(changes, LongStream.of(TABLE_END.getEpochSecond()))
                .toArray();
        offsets = Arrays.stream(edges)
                .mapToInt(at -> rules.getOffset(Instant.ofEpochSecond(at)).getTotalSeconds())
                .toArray();
    }

    static SteadyOffsets of(ZoneId zone) {
        return ZONES.get(zone, SteadyOffsets::new);
    }

    /** The offset in seconds at this epoch second, or {@link #UNSTEADY} near a change or outside the table. */
    int at(long second) {
        int next = -Arrays.binarySearch(edges, second) - 1;
        boolean steady =
                next > 0 && next < edges.length && second - edges[next - 1] > MARGIN && edges[next] - second > MARGIN;
        return steady ? offsets[next - 1] : UNSTEADY;
    }
}
