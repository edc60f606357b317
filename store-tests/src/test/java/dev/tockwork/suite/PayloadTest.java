package dev.tockwork.suite;

import static dev.tockwork.RunInfo.Result.DONE;
import static dev.tockwork.RunInfo.Result.FAILED;
import static dev.tockwork.suite.fixture.Samples.FUTURE;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.TEXT;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Samples.succeeding;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobType;
import dev.tockwork.PayloadCodec;
import dev.tockwork.Run;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.Node;
import dev.tockwork.suite.fixture.Recorder;
import dev.tockwork.suite.fixture.StoreTest;
import java.lang.reflect.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

class PayloadTest {
    record Invoice(long id, LocalDate due, Optional<String> note, List<String> lines) {}

    record Customer(String name) {}

    record CustomerWithAge(String name, int age) {}

    record Customers(List<Customer> all) {}

    private static final JobType<Customer> GREET = JobType.of("greet", Customer.class);

    @StoreTest(bothStyles = true)
    void handlerGetsTheTypedPayloadAndTheJobsDetails(Cluster cluster) {
        JobType<Invoice> send = JobType.of("send-invoice", Invoice.class);
        Invoice invoice = new Invoice(Long.MAX_VALUE, LocalDate.of(2030, 1, 31), Optional.empty(), List.of("a", "b"));
        Recorder<Invoice> recorder = new Recorder<>();
        cluster.node().handle(send, recorder).start();

        long id = cluster.enqueue(send.with(invoice).key("invoice-1").at(PAST));

        assertThat(cluster.awaitFinished(id)).containsExactly(DONE);
        assertThat(recorder.payloads()).containsExactly(invoice);
        Run run = recorder.calls().get(0).run();
        assertThat(run.jobId()).isEqualTo(id);
        assertThat(run.type()).isEqualTo("send-invoice");
        assertThat(run.key()).contains("invoice-1");
        assertThat(run.attempt()).isEqualTo(1);
        assertThat(run.dueAt()).isEqualTo(PAST);
        assertThat(run.firing()).isEmpty();
        assertThat(run.isCancelled()).isFalse();
    }

    @StoreTest(bothStyles = true)
    void storedJobIsDescribedAsItWasEnqueued(Cluster cluster) {
        long id = cluster.enqueue(
                GREET.with(new Customer("Ada")).key("k").at(FUTURE).priority(-7).exclusion("x"));

        JobInfo expected = new JobInfo(
                id, "greet", "k", State.READY, -7, FUTURE, "{\"name\":\"Ada\"}", "x", 0, null, null, null, null, null);
        assertThat(cluster.client().find(id)).contains(expected);
        assertThat(cluster.client().find(GREET, "k")).contains(expected);
        assertThat(cluster.client().find(id + 1)).isEmpty();
        assertThat(cluster.client().find(TEXT, "k")).isEmpty();
    }

    @StoreTest
    void payloadMayBeAbsentOrGeneric(Cluster cluster) {
        JobType<Void> bare = JobType.of("bare");
        JobType<List<Customer>> generic =
                JobType.ofGeneric("generic", Customers.class.getRecordComponents()[0].getGenericType());
        Recorder<List<Customer>> recorder = new Recorder<>();
        cluster.node().handle(bare, succeeding()).handle(generic, recorder).start();

        cluster.enqueue(generic.with(List.of(new Customer("Ada"))));

        assertThat(cluster.awaitFinished(cluster.enqueue(bare.job()))).containsExactly(DONE);
        assertThat(recorder.await(1).get(0).payload()).containsExactly(new Customer("Ada"));
    }

    @StoreTest
    void anyTextSurvives(Cluster cluster) {
        List<String> texts = List.of(
                "", "NULL", "it's \"quoted\" \\ {a,b} $1 ? :name", "nul \0 and\r\nlines", "😀 中文 ß", "lone \ud800");
        Recorder<String> recorder = new Recorder<>();
        cluster.node().handle(TEXT, recorder).start();

        cluster.client().enqueueAll(texts.stream().map(TEXT::with).toList());
        texts.forEach(text -> cluster.enqueue(TEXT.with(text)));

        cluster.awaitNoJobs();
        assertThat(recorder.payloads()).hasSize(2 * texts.size()).hasSameElementsAs(texts);
    }

    @StoreTest
    void olderCodeReadsANewerPayloadOfAnotherClass(Cluster cluster) {
        Recorder<Customer> recorder = new Recorder<>();
        cluster.node().handle(GREET, recorder).start();

        cluster.enqueue(JobType.of("greet", CustomerWithAge.class).with(new CustomerWithAge("Ada", 36)));

        assertThat(recorder.await(1).get(0).payload()).isEqualTo(new Customer("Ada"));
    }

    @StoreTest
    void customCodecWritesAndReads(Cluster cluster) {
        PayloadCodec codec = new PayloadCodec() {
            @Override
            public byte[] write(Object payload, Type type) {
                return ("[" + payload + "]").getBytes(UTF_8);
            }

            @Override
            public Object read(String json, Type type) {
                return "read " + json;
            }
        };
        Recorder<String> recorder = new Recorder<>();
        Node node =
                cluster.node().with(b -> b.codec(codec)).handle(TEXT, recorder).start();

        node.client().enqueue(TEXT.with("12"));

        assertThat(recorder.await(1).get(0).payload()).isEqualTo("read [12]");
    }

    @StoreTest(bothStyles = true)
    void unreadablePayloadFailsThatJobAloneAndKeepsItsBytes(Cluster cluster) {
        List<Enqueued> all = cluster.client().enqueueAll(jobs(20, i -> GREET.with(new Customer("c" + i))));
        long broken = all.get(7).id();
        cluster.database().execute("UPDATE tockwork_jobs SET payload = '{\"name\":  [é' WHERE id = " + broken);
        Recorder<Customer> recorder = new Recorder<>();

        cluster.node().handle(GREET, recorder).start();

        JobInfo job = cluster.awaitState(broken, State.FAILED);
        assertThat(job.payload()).isEqualTo("{\"name\":  [é");
        assertThat(job.error()).containsIgnoringCase("payload");
        assertThat(cluster.results(broken)).containsExactly(FAILED);
        cluster.awaitJobsLeft(1);
        assertThat(recorder.calls()).hasSize(19);
    }

    @StoreTest
    void typeWithNoHandlerIsLeftAloneUntilANodeHasOne(Cluster cluster) {
        long unknown = cluster.enqueue(GREET.with(new Customer("Ada")).at(PAST).priority(100));
        JobInfo before = cluster.job(unknown);
        Node old = cluster.node().handle(TEXT, succeeding()).start();

        cluster.awaitFinished(cluster.enqueue(TEXT.with("known")));
        old.close();

        assertThat(cluster.job(unknown)).isEqualTo(before);
        cluster.node().handle(GREET, succeeding()).start();
        assertThat(cluster.awaitFinished(unknown)).containsExactly(DONE);
    }

    @StoreTest
    void anotherLanguageCanEnqueueWithOneInsert(Cluster cluster) {
        Recorder<Customer> recorder = new Recorder<>();
        cluster.node().handle(GREET, recorder).start();

        cluster.database().execute("""
                INSERT INTO tockwork_jobs (type, payload, due_at, created_at) VALUES ('greet', '{"name": "Ada"}', 0, 0)
                """);

        assertThat(recorder.await(1).get(0).payload()).isEqualTo(new Customer("Ada"));
    }
}
