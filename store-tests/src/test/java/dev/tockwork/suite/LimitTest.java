package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tockwork.Client;
import dev.tockwork.Job;
import dev.tockwork.JobType;
import dev.tockwork.Retry;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Pool.StoreSettings;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class LimitTest {
    private static final int MEBIBYTE = 1 << 20;

    @StoreTest(bothStyles = true)
    void payloadOfAMebibyteRunsAndOneByteMoreIsRefused(Cluster cluster) {
        // Two bytes for each character, and two for the quotes.
        String largest = "é".repeat(MEBIBYTE / 2 - 1);
        Client client = cluster.client();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> client.enqueueAll(List.of(TEXT.with("small"), TEXT.with(largest + "x"))))
                .withMessageContaining("maxPayloadBytes");
        assertThat(cluster.database().count("tockwork_jobs")).isZero();

        Recorder<String> recorder = new Recorder<>();
        cluster.node().handle(TEXT, recorder).start();
        client.enqueue(TEXT.with(largest));
        assertThat(recorder.await(1).get(0).payload()).hasSameSizeAs(largest).matches("é+");
    }

    @StoreTest
    void namesOfTwoHundredCharactersWork(Cluster cluster) {
        // Characters of four bytes, which do not compress, are the worst case for an index.
        StringBuilder name = new StringBuilder();
        new Random(1).ints(200, 0x20000, 0x2A6DF).forEach(name::appendCodePoint);
        String longest = name.toString();
        JobType<Void> type = JobType.of(longest);
        cluster.node().handle(type, succeeding()).start();

        long id = cluster.enqueue(type.job().key(longest).exclusion(longest));

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        assertThat(cluster.client().history(id).get(0).key()).isEqualTo(longest);
    }

    @StoreTest
    void nameThatIsTooLongOrCannotBeStoredExactlyIsRefused(Cluster cluster) {
        Client client = cluster.client();
        for (String name : List.of("x".repeat(201), "", "nul\0", "lone\ud800")) {
            assertRefused("type name", () -> JobType.of(name));
            assertRefused("key", () -> TEXT.with("a").key(name));
            assertRefused("key", () -> TEXT.with("a").replacing(name));
            assertRefused("exclusion", () -> TEXT.with("a").exclusion(name));
            assertRefused("key", () -> client.cancel(TEXT, name));
            assertRefused("key", () -> client.find(TEXT, name));
        }
    }

    @StoreTest(bothStyles = true)
    void valueOutOfRangeIsRefused(Cluster cluster) {
        Client client = cluster.client();
        long id = cluster.enqueue(TEXT.with("a"));

        assertRefused("priority", () -> TEXT.with("a").priority(101));
        assertRefused("delay", () -> TEXT.with("a").after(Duration.ofSeconds(-1)));
        assertRefused("at", () -> TEXT.with("a").at(Instant.MAX));
        assertRefused("at", () -> client.reschedule(id, Instant.MIN));
        assertRefused("limit", () -> client.failed(0, 1_001));
        assertRefused("lease", () -> TEXT.lease(Duration.ofSeconds(4)));
        assertRefused("timeout", () -> TEXT.timeout(Duration.ZERO));
        assertRefused("retries", () -> Retry.times(-1));
    }

    @StoreTest(bothStyles = true)
    void payloadThatCannotBeWrittenIsRefused(Cluster cluster) {
        record Unwritable(Object value) {}
        Job<?> job = JobType.of("unwritable", Unwritable.class).with(new Unwritable(new Object()));

        assertRefused("Unwritable", () -> cluster.enqueue(job));
    }

    @StoreTest
    void wrongSettingIsRefusedByNameBeforeAnyTableIsMade(Cluster cluster) {
        assertRefused("concurrency", cluster.node().concurrency(0)::build);
        assertRefused("transactionalConcurrency", cluster.node().with(b -> b.transactionalConcurrency(0))::build);
        assertRefused("pollInterval", cluster.node().with(b -> b.pollInterval(Duration.ZERO))::build);
        assertRefused("shutdownGrace", cluster.node().with(b -> b.shutdownGrace(Duration.ofSeconds(-1)))::build);
        assertRefused("maxPayloadBytes", cluster.node().with(b -> b.maxPayloadBytes(64 * MEBIBYTE + 1))::build);
        assertRefused("keepHistory", cluster.node().with(b -> b.keepHistory(Duration.ofDays(-1), 1))::build);
        assertRefused("keepHistory", cluster.node().with(b -> b.keepHistory(LONG, -1))::build);
        assertRefused("nodeName", cluster.node().named("")::build);
        assertRefused("text", cluster.node().handle(TEXT, succeeding()).handle(TEXT, succeeding())::build);
        assertRefused(
                "idleTransactionTimeout",
                cluster.node().store(new StoreSettings(null, null, Duration.ofSeconds(-1)))::build);

        assertThat(cluster.database().tables()).containsExactly("notes");
    }

    private static void assertRefused(String naming, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(naming);
    }
}
