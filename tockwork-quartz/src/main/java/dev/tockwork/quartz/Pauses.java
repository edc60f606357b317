package dev.tockwork.quartz;

import dev.tockwork.spi.Lock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.OperableTrigger;

/** Pauses and resumes triggers. As in Quartz's JDBC store, only the pause of a trigger group is remembered. */
final class Pauses {
    private final Edit edit;
    private final Reads reads;
    private final Names names;
    private final boolean running;
    private final List<Misfire> misfires = new ArrayList<>();

    /** A scheduler that is not {@code running} leaves misfires to the node that claims them. */
    Pauses(Edit edit, boolean running) {
        this.edit = edit;
        this.running = running;
        reads = new Reads(edit);
        names = edit.names;
    }

    /** Those that resuming has found, to be announced after the transaction. */
    List<Misfire> misfires() {
        return misfires;
    }

    void setTrigger(TriggerKey key, boolean paused) throws JobPersistenceException {
        set(edit.triggers(List.of(names.trigger(key)), Lock.WAIT), paused);
    }

    void setJob(JobKey key, boolean paused) throws JobPersistenceException {
        set(edit.triggersOf(List.of(key), Lock.WAIT), paused);
    }

    /** Returns the groups of the jobs. */
    Set<String> setJobs(GroupMatcher<JobKey> matcher, boolean paused) throws JobPersistenceException {
        Set<JobKey> jobs = reads.jobKeys(matcher);
        set(edit.triggersOf(jobs, Lock.WAIT), paused);
        return jobs.stream().map(JobKey::getGroup).collect(Collectors.toSet());
    }

    /** Returns the groups, of which one that the matcher names need have no triggers. */
    Set<String> pauseGroups(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        List<StoredTrigger> triggers = reads.storedTriggers(matcher);
        Set<String> groups = groupsOf(triggers);
        if (Reads.namesOneGroup(matcher)) {
            groups.add(matcher.getCompareToValue());
        }
        edit.entries.lockIfPresent(groups.stream().map(names::pause).toList());
        groups.forEach(edit::rememberPause);
        set(lock(triggers), true);
        return groups;
    }

    /** Returns the groups that have triggers. */
    Set<String> resumeGroups(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        forget(reads.pausedGroups().stream()
                .filter(group -> matcher.getCompareWithOperator().evaluate(group, matcher.getCompareToValue())));
        return resumeTriggers(matcher);
    }

    void pauseAll() throws JobPersistenceException {
        edit.entries.lockIfPresent(List.of(names.pause(Edit.ALL_GROUPS)));
        edit.rememberPause(Edit.ALL_GROUPS);
        pauseGroups(GroupMatcher.anyTriggerGroup());
    }

    /** As in Quartz, a paused group that has no triggers stays paused. */
    void resumeAll() throws JobPersistenceException {
        forget(Stream.of(Edit.ALL_GROUPS));
        forget(reads.triggerGroups().stream());
        resumeTriggers(GroupMatcher.anyTriggerGroup());
    }

    void resetFromError(TriggerKey key) throws JobPersistenceException {
        String pause = names.pause(key.getGroup());
        edit.entries.lockIfPresent(List.of(pause));
        for (StoredTrigger trigger : edit.triggers(List.of(names.trigger(key)), Lock.WAIT)) {
            if (trigger.state() == TriggerState.ERROR) {
                edit.save(trigger, edit.entries.exists(pause) ? trigger.in(TriggerState.PAUSED) : trigger.resume());
            }
        }
    }

    /** Waits for transactions that are adding paused triggers, so that those are found afterwards. */
    private void forget(Stream<String> groups) {
        List<String> pauses = groups.map(names::pause).toList();
        edit.entries.lockIfPresent(pauses);
        pauses.forEach(edit.entries::remove);
    }

    private Set<String> resumeTriggers(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        List<StoredTrigger> triggers = lock(reads.storedTriggers(matcher));
        set(triggers, false);
        return groupsOf(triggers);
    }

    private List<StoredTrigger> lock(List<StoredTrigger> triggers) throws JobPersistenceException {
        return edit.triggers(triggers.stream().map(t -> names.trigger(t.key())).toList(), Lock.WAIT);
    }

    private static Set<String> groupsOf(List<StoredTrigger> triggers) {
        return triggers.stream().map(t -> t.key().getGroup()).collect(Collectors.toCollection(HashSet::new));
    }

    private void set(List<StoredTrigger> triggers, boolean paused) {
        for (StoredTrigger trigger : triggers) {
            if (trigger.spent() && trigger.shown() == TriggerState.COMPLETE) {
                edit.save(trigger, trigger.in(paused ? TriggerState.PAUSED : TriggerState.COMPLETE));
            } else if (trigger.state() == (paused ? TriggerState.NORMAL : TriggerState.PAUSED)) {
                edit.save(trigger, paused ? trigger.in(TriggerState.PAUSED) : caughtUp(trigger.resume()));
            }
        }
    }

    private StoredTrigger caughtUp(StoredTrigger stored) {
        if (!running || !edit.model.misfired(stored.trigger())) {
            return stored;
        }
        try {
            OperableTrigger trigger = reads.triggers(List.of(stored)).get(0);
            Misfire misfire = Misfire.handle(trigger, edit.calendar(trigger.getCalendarName()));
            StoredTrigger moved =
                    stored.moved(edit.codec.write(trigger, stored.trigger().data()));
            misfires.add(misfire);
            return moved;
        } catch (JobPersistenceException unreadableHere) {
            // The node that claims it handles the misfire, or reports the fault.
            return stored;
        }
    }
}
