package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;
import org.quartz.SchedulerException;

/** Where the engine calls in. */
final class QuartzAdapter implements Adapter<Firing> {
    /** More than a node ever has between admitting and starting. */
    private static final int REMEMBERED = 20_000;

    private final Model model;
    private final @Nullable Workers workers;
    private final CompletableFuture<Ledger.Access> access = new CompletableFuture<>();

    /** By job, for when the reply to a commit is lost and the same claims are admitted again. */
    private final Map<Long, Firing> admitted = recent();

    /** The jobs whose notices have gone out, which a transaction that is run again must not repeat. */
    private final Map<Long, Boolean> noticed = recent();

    /** Without workers it serves a store that is never started. */
    QuartzAdapter(Model model, @Nullable Workers workers) {
        this.model = model;
        this.workers = workers;
    }

    Ledger.Access access() {
        return access.join();
    }

    @Override
    public String type() {
        return model.names().type();
    }

    @Override
    public void attach(Ledger.Access given) {
        access.complete(given);
    }

    @Override
    public boolean serves(String tag) {
        return model.classes().find(tag).isPresent();
    }

    @Override
    public boolean repeatable(String payload) {
        return Ticket.recovers(payload);
    }

    @Override
    public CompletableFuture<List<Decision<Firing>>> admit(Ledger ledger, List<JobRow> jobs) {
        return Stages.attempt(() -> {
            Workers node = requireNonNull(workers);
            Map<Long, Decision<Firing>> decisions = new HashMap<>();
            List<JobRow> fresh = new ArrayList<>();
            for (JobRow job : jobs) {
                Firing firing = admitted.get(job.id);
                if (firing != null && !job.cancelled && firedByThisClaim(job)) {
                    decisions.put(job.id, new Decision.Start<>(firing));
                } else {
                    fresh.add(job);
                }
            }
            Admission admission = new Admission(model, ledger, node.instance());
            Iterator<Decision<Firing>> made = admission.decide(fresh).iterator();
            for (JobRow job : fresh) {
                Decision<Firing> decision = made.next();
                decisions.put(job.id, decision);
                if (decision instanceof Decision.Start<Firing> start) {
                    admitted.put(job.id, start.prepared());
                }
            }
            admission.notices().forEach((job, notice) -> {
                if (noticed.put(job, true) == null) {
                    node.announce(notice);
                }
            });
            return Stages.of(jobs.stream()
                    .map(job -> requireNonNull(decisions.get(job.id)))
                    .toList());
        });
    }

    private static boolean firedByThisClaim(JobRow job) throws JobPersistenceException {
        Ticket.Fired fired = Ticket.read(requireNonNull(job.payload)).fired();
        return fired != null && fired.token() == job.token;
    }

    @Override
    public boolean hostsEachJob() {
        return requireNonNull(workers).separatesJobs();
    }

    @Override
    public void host(Runnable worker) {
        requireNonNull(workers).host(worker);
    }

    @Override
    public CompletionStage<Outcome> run(Firing firing, Run run) throws SchedulerException {
        admitted.remove(run.jobId());
        return Stages.of(requireNonNull(workers).run(firing, run));
    }

    @Override
    public CompletableFuture<Set<Long>> end(Ledger ledger, List<Ended<Firing>> jobs) {
        jobs.forEach(end -> admitted.remove(end.job().id));
        return Stages.attempt(() -> Stages.of(new Completion(model, ledger).write(jobs)));
    }

    private static <V> Map<Long, V> recent() {
        return Collections.synchronizedMap(new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, V> eldest) {
                return size() > REMEMBERED;
            }
        });
    }
}
