package dev.tockwork.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.Level;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLogger;

class OutageTest {
    private static final String START = "Node a cannot renew. Trying again until the database is back.";

    private final Queue<SubstituteLoggingEvent> events = new ArrayDeque<>();
    private long millis;
    private final Outage outage = new Outage(
            new EventRecordingLogger(new SubstituteLogger("", events, false), events),
            "a",
            () -> Context.millis(millis));

    @Test
    void connectionsThatAreFoundBrokenOneAfterAnotherAreOneOutage() {
        for (String activity : List.of("renew", "claim", "write")) {
            outage.failed(activity, new IllegalStateException());
            millis += 100;
            outage.succeeded(activity);
        }
        assertThat(lines()).containsExactly(START);

        millis += 2000;
        outage.succeeded("renew");
        outage.succeeded("renew");

        assertThat(lines()).containsExactly(START, "Node a has the database back, after 300 ms.");
    }

    @Test
    void staleConnectionsAreNoOutageUnlessTheFailuresGoOn() {
        for (int i = 0; i < 3; i++) {
            outage.stumbled("renew", new IllegalStateException());
            millis += 500;
        }
        outage.succeeded("renew");
        millis += 1000;
        outage.stumbled("renew", new IllegalStateException());
        assertThat(lines()).isEmpty();

        millis += 2000;
        outage.stumbled("renew", new IllegalStateException());

        assertThat(lines()).containsExactly(START);
    }

    @Test
    void attemptsThatEachTakeAMinuteToFailAreAnOutageToo() {
        for (int i = 0; i < 3; i++) {
            assertThat(lines()).isEmpty();
            millis += 60_000;
            outage.stumbled("renew", new IllegalStateException());
        }

        assertThat(lines()).containsExactly(START);
    }

    @Test
    void anActivityThatIsNeverTriedAgainDoesNotHideLaterOutages() {
        outage.failed("renew", new IllegalStateException());
        outage.failed("open a transaction", new IllegalStateException());
        millis += 30_000;
        outage.succeeded("renew");
        assertThat(lines()).containsExactly(START);

        millis += 30_000;
        outage.succeeded("renew");
        outage.failed("renew", new IllegalStateException());

        assertThat(lines()).containsExactly(START, "Node a has the database back, after 30000 ms.", START);
    }

    private List<String> lines() {
        return events.stream()
                .filter(event -> event.getLevel() != Level.DEBUG)
                .map(event -> MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()))
                .toList();
    }
}
