package dev.tockwork.suite;

import dev.tockwork.Change;
import dev.tockwork.Limit;
import dev.tockwork.Reason;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What the documentation says of jobs, with no database, node or time. It leaves open which job starts next. */
final class Model {
    /** A job as it was enqueued. Each has a payload of its own. */
    record Spec(String type, int payload, String key, String exclusion, boolean due) {
        Spec dueNow() {
            return new Spec(type, payload, key, exclusion, true);
        }
    }

    static final class Entry {
        final long id;

        /** Those that are not done, and whether the failure of each cancels this job. */
        final Map<Long, Boolean> parents = new HashMap<>();

        Spec spec;
        Spec followUp;
        boolean running;
        boolean failed;
        boolean cancelled;

        Entry(long id, Spec spec) {
            this.id = id;
            this.spec = spec;
        }
    }

    final Map<Long, Entry> jobs = new TreeMap<>();
    final Set<String> paused = new HashSet<>();
    final Map<String, Limit> limits = new HashMap<>();

    Optional<Entry> holder(Spec spec) {
        return jobs.values().stream()
                .filter(job -> !job.failed
                        && spec.key() != null
                        && spec.key().equals(job.spec.key())
                        && spec.type().equals(job.spec.type()))
                .findAny();
    }

    void add(long id, Spec spec, List<Long> parents, boolean cancels) {
        Entry job = new Entry(id, spec);
        parents.forEach(parent -> job.parents.put(parent, cancels));
        jobs.put(id, job);
    }

    void replace(Entry holder, Spec spec) {
        if (holder.running) {
            holder.followUp = spec;
        } else {
            holder.spec = spec;
        }
    }

    void end(Entry job, boolean done) {
        job.running = false;
        if (job.followUp != null) {
            job.spec = job.followUp;
            job.followUp = null;
        } else if (done) {
            jobs.remove(job.id);
            jobs.values().forEach(child -> child.parents.remove(job.id));
        } else if (job.cancelled) {
            jobs.remove(job.id);
        } else {
            job.failed = true;
        }
    }

    Change cancel(Entry job) {
        if (job.failed) {
            return Change.WRONG_STATE;
        }
        job.cancelled = true;
        job.followUp = null;
        if (!job.running) {
            jobs.remove(job.id);
        }
        return job.running ? Change.MAY_STILL_RUN : Change.APPLIED;
    }

    Change retry(Entry job) {
        if (!job.failed) {
            return Change.WRONG_STATE;
        }
        if (holder(job.spec).isPresent()) {
            return Change.KEY_TAKEN;
        }
        job.failed = false;
        return Change.APPLIED;
    }

    Change discard(Entry job) {
        if (!job.failed) {
            return Change.WRONG_STATE;
        }
        jobs.remove(job.id);
        return Change.APPLIED;
    }

    /** Cancels the jobs whose parents will never be done, or have failed if that cancels them. */
    void cascade() {
        Predicate<Entry> doomed = job -> job.parents.entrySet().stream()
                .anyMatch(edge ->
                        !jobs.containsKey(edge.getKey()) || (edge.getValue() && jobs.get(edge.getKey()).failed));
        if (jobs.values().removeIf(doomed)) {
            cascade();
        }
    }

    /** Empty if the job has to start. */
    Set<Reason.Kind> hindrances(Entry job) {
        if (job.running || job.failed) {
            return EnumSet.of(job.running ? Reason.Kind.RUNNING : Reason.Kind.FAILED);
        }
        Spec spec = job.spec;
        Limit limit = limits.getOrDefault(spec.type(), Limit.none());
        long ofType = running(other -> other.type().equals(spec.type()));
        Set<Reason.Kind> kinds = new HashSet<>();
        job.parents
                .keySet()
                .forEach(
                        id -> kinds.add(jobs.get(id).failed ? Reason.Kind.PARENT_FAILED : Reason.Kind.WAITING_FOR_JOB));
        if (paused.contains(spec.type())) {
            kinds.add(Reason.Kind.PAUSED);
        }
        if (!spec.due()) {
            kinds.add(Reason.Kind.NOT_YET_DUE);
        }
        if (limit.concurrency() != null && ofType >= limit.concurrency()) {
            kinds.add(Reason.Kind.CONCURRENCY_LIMIT);
        }
        if (spec.exclusion() != null
                && running(other -> spec.exclusion().equals(other.exclusion())) >= limit.perExclusion()) {
            kinds.add(Reason.Kind.WAITING_FOR_KEY);
        }
        return kinds;
    }

    private long running(Predicate<Spec> which) {
        return jobs.values().stream()
                .filter(job -> job.running && which.test(job.spec))
                .count();
    }
}
