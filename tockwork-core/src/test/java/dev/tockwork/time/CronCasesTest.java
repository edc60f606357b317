package dev.tockwork.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Cron;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class CronCasesTest {
    @ParameterizedTest(name = "{5}")
    @CsvFileSource(resources = "cron-cases.tsv", delimiter = '\t', numLinesToSkip = 1)
    void firesAsTheCaseSays(
            String dialect, String expression, ZoneId zone, Instant after, String expected, String why) {
        Cron.Dialect named = Cron.Dialect.valueOf(dialect.toUpperCase(Locale.ROOT));
        if (expected.equals("INVALID")) {
            assertThatIllegalArgumentException().as(why).isThrownBy(() -> Cron.of(named, expression, zone));
            return;
        }
        Cron cron = Cron.of(named, expression, zone);
        List<String> firings = new ArrayList<>();
        Optional<Instant> next = cron.next(after);
        while (firings.size() < expected.split(" ", -1).length) {
            firings.add(next.map(Instant::toString).orElse("END"));
            next = next.flatMap(cron::next);
        }
        assertThat(String.join(" ", firings)).as(why).isEqualTo(expected);
    }
}
