package dev.tockwork.examples.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.examples.migration.WalkThrough.Reading;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class WalkThroughTest {
    @Test
    void everyScheduledTimeFiresOnceAndTheJobsDataCarriesOn() {
        List<Reading> readings;
        try (WalkThrough walk = new WalkThrough()) {
            readings = walk.run();
        }

        for (int i = 0; i < readings.size(); i++) {
            assertThat(readings.get(i).scheduledAt())
                    .isEqualTo(readings.get(0).scheduledAt() + i * Meters.INTERVAL_MILLIS);
            assertThat(readings.get(i).count()).isEqualTo(i + 1);
        }
        assertThat(readings.stream().map(Reading::node).collect(Collectors.joining(" ", "", " ")))
                .matches("(old-[12] )+(new-[12] )+");
    }
}
