package dev.tockwork.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report();

    private void add(String scheduler, Metric metric, double... values) {
        DoubleStream.of(values).forEach(value -> report.add("s", scheduler, metric.is(value)));
    }

    @Test
    void mediansAndPercentilesFollowTheirDefinitions() {
        assertThat(new Sample(DoubleStream.of(9, 1, 2)).median()).isEqualTo(2);
        assertThat(new Sample(DoubleStream.of(9, 1, 2, 4)).median()).isEqualTo(3);
        assertThat(new Sample(IntStream.rangeClosed(1, 400).asDoubleStream()).percentile(99))
                .isEqualTo(396);
        assertThat(new Sample(IntStream.rangeClosed(1, 50).asDoubleStream()).percentile(99))
                .isEqualTo(50);
    }

    @Test
    void aRateIsHeldAgainstTheFastestPeer() {
        Metric rate = Metric.rate("jobs/s").targetRatio(6);
        add("tockwork", rate, 61_234, 40_000, 50_000);
        add("fast", rate, 10_000);
        add("slow", rate, 210);
        assertThat(report.markdown())
                .contains("| s | jobs/s | 50,000 (40,000 to 61,200) | 10,000 | 210 | 5x | at least 6x | **no** |");
    }

    @Test
    void aCostIsHeldAgainstTheCheapestPeerOfItsBaseline() {
        Metric near = Metric.cost("near");
        Metric far = Metric.cost("far").targetRatio(0.5, near);
        add("tockwork", far, 4);
        add("quick", near, 10);
        add("quick", far, 100);
        add("slow", near, 20);
        assertThat(report.markdown()).contains("| s | far | 4 | 100 |  | 0.4x | at most 0.5x of \"near\" | yes |");
    }

    @Test
    void oneBadRoundMissesAnAbsoluteTarget() {
        add("tockwork", Metric.cost("early").target(0), 0, 1, 0);
        assertThat(report.markdown()).contains("| 0 (0 to 1) |  | at most 0 | **no** |");
    }
}
