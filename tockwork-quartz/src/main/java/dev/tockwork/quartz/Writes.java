package dev.tockwork.quartz;

import dev.tockwork.spi.Lock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.spi.OperableTrigger;

/** Adds, replaces and removes jobs, triggers and calendars. Each method refuses before it changes anything. */
final class Writes {
    private final Edit edit;
    private final Entries entries;
    private final Names names;

    Writes(Edit edit) {
        this.edit = edit;
        entries = edit.entries;
        names = edit.names;
    }

    void store(Collection<JobDetail> jobs, Collection<OperableTrigger> triggers, boolean replace)
            throws JobPersistenceException {
        List<String> jobNames =
                jobs.stream().map(job -> names.job(job.getKey())).toList();
        List<String> others = new ArrayList<>();
        if (!triggers.isEmpty()) {
            others.addAll(edit.pausesOf(triggers.stream().map(t -> t.getKey().getGroup())));
            triggers.forEach(trigger -> others.add(names.trigger(trigger.getKey())));
        }
        // Nearly always the only read.
        entries.load(
                Stream.of(jobNames.stream(), others.stream(), triggers.stream().map(t -> names.job(t.getJobKey())))
                        .flatMap(Function.identity())
                        .toList(),
                Lock.NONE);
        entries.lockIfPresent(jobNames);
        List<JobKey> reissued = new ArrayList<>();
        for (JobDetail job : jobs) {
            StoredJob old = edit.job(job.getKey());
            if (old != null && !replace) {
                throw new ObjectAlreadyExistsException(job);
            }
            StoredJob stored = edit.codec.write(job);
            if (old != null && mayHaveAwaitedClasses(old, stored)) {
                reissued.add(job.getKey());
            }
            edit.save(stored);
        }
        edit.holdJobs(triggers.stream().map(Trigger::getJobKey).toList(), Lock.WAIT);
        // A pause that is being lifted must either wait for these triggers, or be gone.
        entries.lockIfPresent(others);
        for (StoredTrigger trigger : edit.triggersOf(reissued, Lock.WAIT)) {
            edit.save(trigger, trigger.in(trigger.state()));
        }
        for (OperableTrigger trigger : triggers) {
            StoredTrigger old = edit.trigger(trigger.getKey());
            if (old != null && !replace) {
                throw new ObjectAlreadyExistsException(trigger);
            }
            String group = trigger.getKey().getGroup();
            boolean paused = edit.paused(group);
            if (paused) {
                edit.rememberPause(group);
            }
            edit.save(old, StoredTrigger.of(spec(trigger), paused ? TriggerState.PAUSED : TriggerState.NORMAL));
        }
    }

    /** Then its firings may be set aside for nodes that have those classes. */
    private static boolean mayHaveAwaitedClasses(StoredJob old, StoredJob job) {
        return !old.jobClass().equals(job.jobClass())
                || (JobData.hasObjects(old.data()) && !Objects.equals(old.data(), job.data()));
    }

    void restore(Map<OperableTrigger, TriggerState> triggers) throws JobPersistenceException {
        edit.holdJobs(triggers.keySet().stream().map(Trigger::getJobKey).toList(), Lock.WAIT);
        entries.lockIfPresent(
                triggers.keySet().stream().map(t -> names.trigger(t.getKey())).toList());
        for (Map.Entry<OperableTrigger, TriggerState> given : triggers.entrySet()) {
            OperableTrigger trigger = given.getKey();
            if (edit.trigger(trigger.getKey()) != null) {
                throw new ObjectAlreadyExistsException(trigger);
            }
            StoredTrigger stored = StoredTrigger.of(spec(trigger), given.getValue());
            edit.save(
                    null,
                    switch (given.getValue()) {
                        case NORMAL, BLOCKED -> stored.resume();
                        case PAUSED, ERROR, COMPLETE -> stored;
                        case NONE -> throw new JobPersistenceException(trigger.getKey() + " cannot be in state NONE");
                    });
        }
    }

    private StoredTrigger.Spec spec(OperableTrigger trigger) throws JobPersistenceException {
        StoredJob job = edit.job(trigger.getJobKey());
        if (job == null) {
            throw new JobPersistenceException(
                    "The job (" + trigger.getJobKey() + ") referenced by the trigger does not exist.");
        }
        edit.gainsTrigger(job);
        return edit.codec.write(trigger, job);
    }

    boolean replaceTrigger(TriggerKey key, OperableTrigger trigger) throws JobPersistenceException {
        edit.holdJobs(List.of(trigger.getJobKey()), Lock.WAIT);
        entries.lockIfPresent(edit.pausesOf(Stream.of(trigger.getKey().getGroup())));
        entries.load(List.of(names.trigger(key)), Lock.WAIT);
        StoredTrigger old = edit.trigger(key);
        if (old == null) {
            return false;
        }
        if (!old.job().equals(trigger.getJobKey())) {
            throw new JobPersistenceException("New trigger is not related to the same job as the old trigger.");
        }
        edit.remove(old);
        store(List.of(), List.of(trigger), false);
        return true;
    }

    /** Says whether all were found. */
    boolean removeTriggers(List<TriggerKey> keys) throws JobPersistenceException {
        List<String> wanted = keys.stream().map(names::trigger).distinct().toList();
        edit.holdJobs(
                edit.triggers(wanted, Lock.NONE).stream()
                        .map(StoredTrigger::job)
                        .toList(),
                Lock.WAIT);
        List<StoredTrigger> found = edit.triggers(wanted, Lock.WAIT);
        // One may have moved to another job meanwhile.
        edit.holdJobs(found.stream().map(StoredTrigger::job).toList(), Lock.WAIT);
        found.forEach(edit::remove);
        return found.size() == keys.size();
    }

    /** Says whether all were found. */
    boolean removeJobs(List<JobKey> keys) throws JobPersistenceException {
        List<String> wanted = keys.stream().map(names::job).distinct().toList();
        entries.lockIfPresent(wanted);
        long found = wanted.stream().filter(entries::exists).count();
        edit.triggersOf(keys, Lock.WAIT).forEach(edit::remove);
        wanted.forEach(entries::remove);
        return found == keys.size();
    }

    /** Removes complete triggers whose runs are over, as Quartz does when it starts without a cluster. */
    void sweep() throws JobPersistenceException {
        List<StoredTrigger> complete = entries.scan(names.triggers()).stream()
                .flatMap(name -> entries.readable(name, StoredTrigger.class).stream())
                .filter(trigger -> trigger.shown() == TriggerState.COMPLETE)
                .toList();
        Set<Long> running = edit.existingJobs(complete.stream()
                .map(StoredTrigger::firedBy)
                .filter(Objects::nonNull)
                .toList());
        edit.holdJobs(complete.stream().map(StoredTrigger::job).toList(), Lock.WAIT);
        entries.load(
                complete.stream().map(trigger -> names.trigger(trigger.key())).toList(), Lock.WAIT);
        for (StoredTrigger trigger : complete) {
            if (trigger.equals(edit.trigger(trigger.key())) && !running.contains(trigger.firedBy())) {
                edit.remove(trigger);
            }
        }
    }

    /** Leaves runs alone, and the marks that they hold their exclusions. */
    void clear() {
        for (String kind : List.of(names.jobs(), names.calendars(), names.pauses(), names.triggers())) {
            List<String> all = entries.scan(kind);
            entries.load(all, Lock.WAIT);
            if (kind.equals(names.triggers())) {
                all.forEach(name -> entries.readable(name, StoredTrigger.class).ifPresent(edit::remove));
            }
            all.forEach(entries::remove);
        }
    }

    void storeCalendar(String name, Calendar calendar, boolean replace, boolean updateTriggers)
            throws JobPersistenceException {
        String entry = names.calendar(name);
        entries.lockIfPresent(List.of(entry));
        boolean existed = entries.exists(entry);
        if (existed && !replace) {
            throw new ObjectAlreadyExistsException("Calendar with name '" + name + "' already exists.");
        }
        entries.set(entry, null, edit.codec.write(name, calendar));
        if (existed && updateTriggers) {
            for (StoredTrigger stored : edit.triggers(usersOf(name), Lock.WAIT)) {
                if (stored.shown() != TriggerState.COMPLETE
                        && name.equals(stored.trigger().calendar())) {
                    OperableTrigger trigger = edit.codec.readWithoutData(stored.trigger());
                    trigger.updateWithNewCalendar(calendar, edit.model.misfireThreshold());
                    edit.save(
                            stored,
                            stored.moved(
                                    edit.codec.write(trigger, stored.trigger().data())));
                }
            }
        }
    }

    boolean removeCalendar(String name) throws JobPersistenceException {
        String entry = names.calendar(name);
        entries.lockIfPresent(List.of(entry));
        if (!usersOf(name).isEmpty()) {
            throw new JobPersistenceException(
                    "Calendar '" + name + "' cannot be removed while a trigger refers to it.");
        }
        boolean existed = entries.exists(entry);
        entries.remove(entry);
        return existed;
    }

    private List<String> usersOf(String calendar) throws JobPersistenceException {
        return edit.triggers(entries.scan(names.triggers()), Lock.NONE).stream()
                .filter(trigger -> calendar.equals(trigger.trigger().calendar()))
                .map(trigger -> names.trigger(trigger.key()))
                .toList();
    }
}
