package dev.tockwork;

import java.time.Instant;
import java.util.List;

/**
 * A node, as the database knows it.
 *
 * @param id new at each start
 * @param live whether it has renewed in the last 10 seconds
 * @param types the job types that it handles; none while it is in standby
 * @param jobs how many jobs it has claimed
 */
public record NodeInfo(
        long id,
        String name,
        Instant startedAt,
        Instant renewedAt,
        boolean live,
        List<String> types,
        List<String> tags,
        long jobs) {}
