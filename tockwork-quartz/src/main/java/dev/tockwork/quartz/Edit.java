package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.TriggerKey;

/**
 * One transaction's view of a scheduler. It keeps two rules: a waiting trigger has one pending job, and a job that is
 * not durable goes with its last trigger. Lock jobs, then pauses, then triggers.
 */
final class Edit {
    /** The group whose pause stands for that of all groups, under Quartz's own name for it. */
    static final String ALL_GROUPS = "_$_ALL_GROUPS_PAUSED_$_";

    /** The entry of a paused trigger group. */
    record Pause(String group) {}

    final Model model;
    final Names names;
    final Codec codec;
    final Entries entries;

    private final Ledger ledger;
    private final Map<String, StoredTrigger> saved = new LinkedHashMap<>();
    private final Set<Long> obsolete = new HashSet<>();
    private final Set<String> bereaved = new HashSet<>();
    private final Map<String, Calendar> calendars = new HashMap<>();

    Edit(Model model, Ledger ledger, boolean lockAbsent) {
        this.model = model;
        this.ledger = ledger;
        names = model.names();
        codec = model.codec();
        entries = new Entries(ledger.settings(), lockAbsent);
    }

    @Nullable
    StoredJob job(JobKey key) throws JobPersistenceException {
        return entries.get(names.job(key), StoredJob.class);
    }

    @Nullable
    StoredTrigger trigger(TriggerKey key) throws JobPersistenceException {
        return entries.get(names.trigger(key), StoredTrigger.class);
    }

    /** Those of the triggers that exist. */
    List<StoredTrigger> triggers(Collection<String> entryNames, Lock lock) throws JobPersistenceException {
        entries.load(entryNames, lock);
        return all(entryNames, StoredTrigger.class);
    }

    <T> List<T> all(Collection<String> entryNames, Class<T> type) throws JobPersistenceException {
        List<T> all = new ArrayList<>();
        for (String name : entryNames) {
            T value = entries.get(name, type);
            if (value != null) {
                all.add(value);
            }
        }
        return all;
    }

    List<StoredTrigger> triggersOf(Collection<JobKey> jobs, Lock lock) throws JobPersistenceException {
        return triggers(
                entries.children(jobs.stream().map(names::job).distinct().toList()), lock);
    }

    /**
     * Reads jobs whose triggers are to come or go, and locks those that would go with the last. Durable ones stay
     * unlocked, so that transactions which schedule the same job do not wait for each other.
     */
    void holdJobs(Collection<JobKey> keys, Lock lock) {
        List<String> jobs = keys.stream().distinct().map(names::job).toList();
        entries.load(jobs, Lock.NONE);
        entries.load(mortal(jobs), lock);
    }

    /** Those of the jobs that are not durable. A damaged one is kept, and must not keep its triggers from going. */
    private List<String> mortal(Collection<String> jobs) {
        return jobs.stream()
                .filter(name -> entries.readable(name, StoredJob.class)
                        .filter(job -> !job.durable())
                        .isPresent())
                .toList();
    }

    /** The entries that {@link #paused} needs. */
    List<String> pausesOf(Stream<String> groups) {
        return Stream.concat(groups, Stream.of(ALL_GROUPS))
                .distinct()
                .map(names::pause)
                .toList();
    }

    boolean paused(String group) {
        return entries.exists(names.pause(group)) || entries.exists(names.pause(ALL_GROUPS));
    }

    void rememberPause(String group) {
        entries.set(names.pause(group), null, new Pause(group));
    }

    /** Null if there is no such name, or no such calendar. */
    @Nullable
    Calendar calendar(@Nullable String name) throws JobPersistenceException {
        if (name == null) {
            return null;
        }
        if (!calendars.containsKey(name)) {
            entries.load(List.of(names.calendar(name)), Lock.NONE);
            StoredCalendar stored = entries.get(names.calendar(name), StoredCalendar.class);
            calendars.put(name, stored == null ? null : codec.read(stored));
        }
        return calendars.get(name);
    }

    void save(StoredJob job) {
        entries.set(names.job(job.key().job()), null, job);
    }

    /** Shows transactions with an older snapshot that a held job has a trigger which they cannot see. */
    void gainsTrigger(StoredJob job) {
        if (!job.durable()) {
            save(job.stamped());
        }
    }

    /** The trigger that it replaces, if any, must be locked. */
    void save(@Nullable StoredTrigger old, StoredTrigger trigger) {
        if (old != null && !Objects.equals(old.pending(), trigger.pending())) {
            withdraw(old);
        }
        String name = names.trigger(trigger.key());
        entries.set(name, names.job(trigger.job()), trigger);
        saved.put(name, trigger);
    }

    /** If its job is to go with it, {@link #holdJobs} must have come first. */
    void remove(StoredTrigger trigger) {
        withdraw(trigger);
        String name = names.trigger(trigger.key());
        entries.remove(name);
        saved.remove(name);
        bereaved.add(names.job(trigger.job()));
    }

    /** A job that a node has claimed, or that is locked, stays until it is due. Its trigger disowns it then. */
    private void withdraw(StoredTrigger trigger) {
        if (trigger.pending() != null) {
            obsolete.add(trigger.pending());
        }
    }

    Set<Long> existingJobs(Collection<Long> ids) {
        return Stages.await(ledger.jobs(ids, Lock.NONE)).stream()
                .map(job -> job.id)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** For jobs that the engine is removing itself. */
    void leave(long job) {
        obsolete.remove(job);
    }

    void flush() throws JobPersistenceException {
        List<Long> added = addPendingJobs();
        try {
            entries.flush();
        } catch (JobPersistenceException nothingWritten) {
            removePendingJobs(added);
            throw nothingWritten;
        }
        removePendingJobs(obsolete);
        entries.load(bereaved, Lock.NONE);
        List<String> mortal = mortal(bereaved);
        if (!mortal.isEmpty()) {
            entries.inSnapshot(entries.childless(mortal)).forEach(entries::remove);
            entries.flush();
        }
    }

    private List<Long> addPendingJobs() throws JobPersistenceException {
        List<StoredTrigger> waiting = saved.values().stream()
                .filter(trigger -> trigger.waits() && trigger.pending() == null)
                .toList();
        if (waiting.isEmpty()) {
            return List.of();
        }
        entries.load(
                waiting.stream()
                        .map(StoredTrigger::job)
                        .distinct()
                        .map(names::job)
                        .toList(),
                Lock.NONE);
        List<Ledger.Pending> jobs = new ArrayList<>();
        for (StoredTrigger trigger : waiting) {
            StoredTrigger.Spec spec = trigger.trigger();
            StoredJob job = job(trigger.job());
            long at = requireNonNull(spec.next());
            jobs.add(new Ledger.Pending(
                    Names.label(trigger.job(), trigger.key()),
                    Ticket.dueAt(at, spec.priority()),
                    Json.write(new Ticket(spec.job(), spec.key(), at, job != null && job.recover(), null, null)),
                    job != null && model.exclusive(job) ? names.exclusion(trigger.job()) : null));
        }
        List<Long> ids = Stages.await(ledger.add(jobs));
        for (int i = 0; i < ids.size(); i++) {
            save(null, waiting.get(i).awaiting(ids.get(i)));
        }
        return ids;
    }

    private void removePendingJobs(Collection<Long> ids) {
        if (!ids.isEmpty()) {
            Stages.await(ledger.jobs(ids, Lock.SKIP)).forEach(ledger::remove);
        }
    }
}
