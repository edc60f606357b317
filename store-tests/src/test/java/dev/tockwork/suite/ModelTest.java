package dev.tockwork.suite;

import static dev.tockwork.Operations.await;
import static dev.tockwork.suite.fixture.Samples.LONG;
import static dev.tockwork.suite.fixture.Samples.PAST;
import static dev.tockwork.suite.fixture.Samples.jobs;
import static dev.tockwork.suite.fixture.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.Job;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo.State;
import dev.tockwork.JobSummary;
import dev.tockwork.JobType;
import dev.tockwork.Limit;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.Reason;
import dev.tockwork.Reason.Kind;
import dev.tockwork.Tockwork;
import dev.tockwork.Workflow;
import dev.tockwork.suite.fixture.Cluster;
import dev.tockwork.suite.fixture.NodeBuilder;
import dev.tockwork.suite.fixture.StoreTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Random operations on a live node, beside a {@link Model}. Handlers wait until the test ends them. After each
 * operation, exactly the jobs that the model allows must start, and the stored jobs must be the model's.
 */
class ModelTest {
    private static final long SEED = Long.getLong("model.seed", 1);
    private static final int STEPS = Integer.getInteger("model.steps", 80);
    private static final List<String> TYPES = List.of("a", "b");

    private record Start(long id, int payload, CompletableFuture<Outcome> outcome) {}

    private final Random random = new Random(SEED);
    private final Model model = new Model();
    private final Queue<Start> starts = new ConcurrentLinkedQueue<>();
    private final Map<Long, Start> running = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private final CompletableFuture<Outcome> over = new CompletableFuture<>();
    private Tockwork tockwork;
    private int payloads;

    @StoreTest
    void theEngineDoesWhatTheModelDoes(Cluster cluster) {
        NodeBuilder node = cluster.node().concurrency(500).with(builder -> builder.pollInterval(Duration.ofMillis(50)));
        TYPES.forEach(name -> node.handle(type(name), (payload, run) -> {
            Start start = new Start(run.jobId(), payload, new CompletableFuture<>());
            starts.add(start);
            return start.outcome.applyToEither(over, outcome -> outcome).join();
        }));
        tockwork = node.start().tockwork();
        List<Runnable> operations = List.of(
                this::enqueue,
                this::enqueue,
                this::enqueue,
                this::workflow,
                this::end,
                this::end,
                this::end,
                this::end,
                this::change,
                this::change,
                this::reschedule,
                this::pause,
                this::limit);
        try {
            for (int step = 0; step < STEPS; step++) {
                any(operations).run();
                model.cascade();
                agree();
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("With -Dmodel.seed=" + SEED + ", after\n" + String.join("\n", log), e);
        } finally {
            over.complete(Outcome.done());
        }
    }

    private void enqueue() {
        int kind = random.nextInt(4);
        Model.Spec spec = spec(kind == 0 ? null : "k" + random.nextInt(3), kind != 3);
        Job<Integer> job = switch (kind) {
            case 0 -> job(spec);
            case 1 -> job(spec).key(spec.key());
            case 2 -> job(spec).replacing(spec.key());
            default -> job(spec).debounce(spec.key(), LONG);
        };
        Optional<Model.Entry> holder = model.holder(spec);
        Enqueued result = tockwork.enqueue(job);
        log.add("enqueue " + spec + (job.replaces() ? " replacing: " : ": ") + result);
        if (holder.isEmpty()) {
            assertThat(result.status()).isEqualTo(Enqueued.Status.CREATED);
            model.add(result.id(), spec, List.of(), false);
        } else {
            assertThat(result.id()).isEqualTo(holder.get().id);
            if (job.replaces()) {
                model.replace(holder.get(), spec);
            }
        }
    }

    /** A random graph, whose steps may also wait for a stored job. */
    private void workflow() {
        record Step(Model.Spec spec, Job<Integer> job, List<String> parents) {}
        Map<String, Step> steps = new LinkedHashMap<>();
        Workflow workflow = new Workflow();
        for (int i = random.nextInt(4); i >= 0; i--) {
            Model.Spec spec = spec(null, true);
            Job<Integer> job = job(spec)
                    .waitFor(some(random.nextInt(2), entry -> true).stream()
                            .mapToLong(entry -> entry.id)
                            .toArray());
            Step step = new Step(
                    spec,
                    random.nextBoolean() ? job.cancelIfParentFails() : job,
                    steps.keySet().stream().filter(name -> random.nextBoolean()).toList());
            steps.put("s" + i, step);
            workflow.step("s" + i, step.job, step.parents);
        }
        Map<String, Enqueued> results = tockwork.enqueueWorkflow(workflow);
        steps.forEach((name, step) -> {
            List<Long> parents = Stream.concat(
                            step.job.parents().stream(),
                            step.parents.stream()
                                    .map(parent -> results.get(parent).id()))
                    .toList();
            log.add("step " + results.get(name).id() + " " + step.spec + " after " + parents + ", cancels "
                    + step.job.isCancelledIfParentFails());
            model.add(results.get(name).id(), step.spec, parents, step.job.isCancelledIfParentFails());
        });
    }

    private void end() {
        some(1, job -> job.running).forEach(this::end);
    }

    private void end(Model.Entry job) {
        boolean done = random.nextInt(3) > 0;
        log.add((done ? "finish " : "fail ") + job.id);
        model.end(job, done);
        running.remove(job.id).outcome.complete(done ? Outcome.done() : Outcome.giveUp("on purpose"));
    }

    /** Cancels, retries or discards one job, mostly one that is in the right state for it. */
    private void change() {
        int verb = random.nextInt(4);
        boolean anyState = verb == 0 || random.nextInt(5) == 0;
        for (Model.Entry job : some(1, each -> anyState || each.failed)) {
            Operations operations = tockwork.operations();
            List<Long> ids = List.of(job.id);
            log.add(List.of("cancel ", "discard ", "retry ", "retry ").get(verb) + job.id);
            Change expected = verb == 0 ? model.cancel(job) : verb == 1 ? model.discard(job) : model.retry(job);
            Operations.Bulk result = await(
                    verb == 0 ? operations.cancel(ids) : verb == 1 ? operations.discard(ids) : operations.retry(ids));
            if (verb == 0 && expected == Change.APPLIED) {
                // A node may have claimed it for a moment, only to find that it has to wait.
                assertThat(result.changed()).isEqualTo(1);
            } else {
                assertThat(result.count(expected))
                        .as("%s in %s", expected, result)
                        .isEqualTo(1);
            }
            if (expected == Change.MAY_STILL_RUN) {
                end(job);
            }
        }
    }

    private void reschedule() {
        for (Model.Entry job : some(1, each -> !each.spec.due())) {
            log.add("make due " + job.id);
            job.spec = job.spec.dueNow();
            assertThat(tockwork.reschedule(job.id, PAST)).isEqualTo(Change.APPLIED);
        }
    }

    private void pause() {
        String type = model.paused.stream().findAny().orElseGet(() -> any(TYPES));
        boolean pause = !model.paused.remove(type) && model.paused.add(type);
        log.add((pause ? "pause " : "resume ") + type);
        await(
                pause
                        ? tockwork.operations().pauseType(type)
                        : tockwork.operations().resumeType(type));
    }

    private void limit() {
        String type = any(TYPES);
        Limit limit = new Limit(any(Arrays.asList(null, 1, 2, 4)), null, 1 + random.nextInt(3), null);
        log.add("limit " + type + " " + limit);
        model.limits.put(type, limit);
        tockwork.limits().set(type, limit);
    }

    private void agree() {
        List<String> wrong = new ArrayList<>();
        eventually(() -> {
            for (Start start = starts.poll(); start != null; start = starts.poll()) {
                log.add("  started " + start.id);
                Model.Entry job = model.jobs.get(start.id);
                if (job == null
                        || job.spec.payload() != start.payload
                        || !model.hindrances(job).isEmpty()) {
                    wrong.add(start.id + " with " + start.payload
                            + (job == null ? "" : " despite " + model.hindrances(job)));
                    return;
                }
                job.running = true;
                running.put(start.id, start);
            }
            assertThat(model.jobs.values().stream()
                            .filter(job -> model.hindrances(job).isEmpty())
                            .map(job -> job.id))
                    .as("jobs that should start")
                    .isEmpty();
            assertThat(await(tockwork.operations().jobs(JobFilter.all(), null, 1000)).items().stream()
                            .map(ModelTest::stored))
                    .containsExactlyInAnyOrderElementsOf(model.jobs.values().stream()
                            .map(ModelTest::expected)
                            .toList());
        });
        assertThat(wrong).as("jobs that should not have started").isEmpty();
        for (Model.Entry job : some(1, each -> true)) {
            eventually(() -> assertThat(await(tockwork.operations().explain(job.id)))
                    .as("the explanation of %d", job.id)
                    .extracting(Reason::kind)
                    .containsAnyElementsOf(model.hindrances(job))
                    // It may also be in line for an exclusion that is free, behind a job that something else holds.
                    .filteredOn(kind -> kind != Kind.WAITING_FOR_KEY || job.spec.exclusion() == null)
                    .isSubsetOf(model.hindrances(job)));
        }
    }

    private static String stored(JobSummary job) {
        return job.id() + " " + job.payload() + " " + (job.state() == State.WAITING ? State.READY : job.state());
    }

    private static String expected(Model.Entry job) {
        State idle = job.parents.isEmpty() ? State.READY : State.BLOCKED;
        return job.id + " " + job.spec.payload() + " "
                + (job.running ? State.CLAIMED : job.failed ? State.FAILED : idle);
    }

    private Model.Spec spec(String key, boolean due) {
        String type = any(TYPES);
        return new Model.Spec(type, payloads++, key, random.nextBoolean() ? null : type + random.nextInt(2), due);
    }

    private static Job<Integer> job(Model.Spec spec) {
        Job<Integer> job = type(spec.type()).with(spec.payload());
        return spec.exclusion() == null ? job : job.exclusion(spec.exclusion());
    }

    private static JobType<Integer> type(String name) {
        return JobType.of(name, Integer.class);
    }

    private List<Model.Entry> some(int count, Predicate<Model.Entry> which) {
        List<Model.Entry> jobs =
                new ArrayList<>(model.jobs.values().stream().filter(which).toList());
        Collections.shuffle(jobs, random);
        return jobs.subList(0, Math.min(count, jobs.size()));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
