package dev.tockwork.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Postgres;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class QuickstartTest {
    @Test
    void secondRunFindsAndRunsWhatTheFirstLeftPending(@TempDir Path directory) {
        String url = "jdbc:sqlite:" + directory.resolve("quickstart.db");

        ChildJvm first = ChildJvm.start(Quickstart.class, url);
        assertThat(outputOf(first))
                .contains("Found nothing pending", "Sent invoice 1 to Acme on attempt 1", "Sent invoice 3", "Tick")
                .containsSubsequence("Invoice 2 failed", "Sent invoice 2 to Globex on attempt 2")
                .doesNotContain("Reminder");

        assertThat(outputOf(ChildJvm.start(Quickstart.class, url)))
                .containsSubsequence("an earlier run left pending", "stored by process " + first.pid() + ",")
                .contains("Tick");
    }

    @Test
    void twoAtOnceShareTheJobsOnPostgres() {
        String url = Postgres.shared().newDatabase();

        ChildJvm one = ChildJvm.start(Quickstart.class, url);
        ChildJvm two = ChildJvm.start(Quickstart.class, url);

        assertThat((outputOf(one) + outputOf(two)).lines())
                .filteredOn(line -> line.contains("Sent invoice"))
                .hasSize(6);
    }

    private static String outputOf(ChildJvm child) {
        try (child) {
            int status = child.awaitExit();
            String output = String.join("\n", child.output()) + "\n";
            assertThat(status).as(output).isZero();
            return output;
        }
    }
}
