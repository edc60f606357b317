package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.spi.Lock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.JobStore;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.SchedulerSignaler;

/** The part of Quartz's store interface that its scheduler's API calls. */
abstract class StoreMethods implements JobStore {
    private interface PauseStep<T> {
        T apply(Pauses pauses) throws JobPersistenceException;
    }

    private interface PauseAction {
        void apply(Pauses pauses) throws JobPersistenceException;
    }

    abstract Calls calls();

    /** Null unless this scheduler is firing triggers. */
    abstract @Nullable SchedulerSignaler running();

    @Override
    public void storeJobAndTrigger(JobDetail job, OperableTrigger trigger) throws JobPersistenceException {
        store(List.of(job), List.of(trigger), false);
    }

    @Override
    public void storeJob(JobDetail job, boolean replace) throws JobPersistenceException {
        store(List.of(job), List.of(), replace);
    }

    @Override
    public void storeTrigger(OperableTrigger trigger, boolean replace) throws JobPersistenceException {
        store(List.of(), List.of(trigger), replace);
    }

    @Override
    public void storeJobsAndTriggers(Map<JobDetail, Set<? extends Trigger>> all, boolean replace)
            throws JobPersistenceException {
        store(
                all.keySet().stream().filter(Objects::nonNull).toList(),
                all.values().stream()
                        .filter(Objects::nonNull)
                        .flatMap(Set::stream)
                        .map(OperableTrigger.class::cast)
                        .toList(),
                replace);
    }

    private void store(List<JobDetail> jobs, List<OperableTrigger> triggers, boolean replace)
            throws JobPersistenceException {
        calls().change(edit -> new Writes(edit).store(jobs, triggers, replace));
    }

    @Override
    public boolean removeJob(JobKey key) throws JobPersistenceException {
        return removeJobs(List.of(key));
    }

    @Override
    public boolean removeJobs(List<JobKey> keys) throws JobPersistenceException {
        return calls().edit(edit -> new Writes(edit).removeJobs(keys));
    }

    @Override
    public boolean removeTrigger(TriggerKey key) throws JobPersistenceException {
        return removeTriggers(List.of(key));
    }

    @Override
    public boolean removeTriggers(List<TriggerKey> keys) throws JobPersistenceException {
        return calls().edit(edit -> new Writes(edit).removeTriggers(keys));
    }

    @Override
    public boolean replaceTrigger(TriggerKey key, OperableTrigger trigger) throws JobPersistenceException {
        return calls().edit(edit -> new Writes(edit).replaceTrigger(key, trigger));
    }

    @Override
    public void clearAllSchedulingData() throws JobPersistenceException {
        calls().change(edit -> new Writes(edit).clear());
    }

    @Override
    public void storeCalendar(String name, Calendar calendar, boolean replace, boolean updateTriggers)
            throws JobPersistenceException {
        calls().change(edit -> new Writes(edit).storeCalendar(name, calendar, replace, updateTriggers));
    }

    @Override
    public boolean removeCalendar(String name) throws JobPersistenceException {
        return calls().edit(edit -> new Writes(edit).removeCalendar(name));
    }

    @Override
    public @Nullable JobDetail retrieveJob(JobKey key) throws JobPersistenceException {
        return calls().read(edit -> Optional.ofNullable(new Reads(edit).job(key)))
                .orElse(null);
    }

    @SuppressWarnings("MissingOverride") // Older versions of Quartz lack it.
    public List<JobDetail> getJobDetails(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).jobs(matcher));
    }

    @Override
    public @Nullable OperableTrigger retrieveTrigger(TriggerKey key) throws JobPersistenceException {
        return calls().read(edit -> Optional.ofNullable(new Reads(edit).trigger(key)))
                .orElse(null);
    }

    @Override
    public List<OperableTrigger> getTriggersForJob(JobKey key) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).triggers(edit.triggersOf(List.of(key), Lock.NONE)));
    }

    @SuppressWarnings("MissingOverride") // Older versions of Quartz lack it.
    public List<OperableTrigger> getTriggersByJobAndTriggerGroup(
            @Nullable GroupMatcher<JobKey> jobs, @Nullable GroupMatcher<TriggerKey> triggers)
            throws JobPersistenceException {
        return calls().read(edit -> {
            Reads reads = new Reads(edit);
            return reads.triggers(reads.storedTriggers(triggers == null ? GroupMatcher.anyGroup() : triggers).stream()
                    .filter(trigger -> jobs == null || jobs.isMatch(trigger.job()))
                    .toList());
        });
    }

    @Override
    public @Nullable Calendar retrieveCalendar(String name) throws JobPersistenceException {
        return calls().read(edit -> Optional.ofNullable(edit.calendar(name))).orElse(null);
    }

    @Override
    public boolean checkExists(JobKey key) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).exists(edit.names.job(key)));
    }

    @Override
    public boolean checkExists(TriggerKey key) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).exists(edit.names.trigger(key)));
    }

    @Override
    public TriggerState getTriggerState(TriggerKey key) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).state(key));
    }

    @Override
    public int getNumberOfJobs() throws JobPersistenceException {
        return getJobKeys(GroupMatcher.anyGroup()).size();
    }

    @Override
    public int getNumberOfTriggers() throws JobPersistenceException {
        return getTriggerKeys(GroupMatcher.anyGroup()).size();
    }

    @Override
    public int getNumberOfCalendars() throws JobPersistenceException {
        return getCalendarNames().size();
    }

    @Override
    public Set<JobKey> getJobKeys(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).jobKeys(matcher));
    }

    @Override
    public Set<TriggerKey> getTriggerKeys(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).storedTriggers(matcher)).stream()
                .map(StoredTrigger::key)
                .collect(Collectors.toSet());
    }

    @Override
    public List<String> getJobGroupNames() throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).jobGroups());
    }

    @Override
    public List<String> getTriggerGroupNames() throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).triggerGroups());
    }

    @Override
    public List<String> getCalendarNames() throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).calendarNames());
    }

    @Override
    public Set<String> getPausedTriggerGroups() throws JobPersistenceException {
        return calls().read(edit -> new Reads(edit).pausedGroups());
    }

    @Override
    public void resetTriggerFromErrorState(TriggerKey key) throws JobPersistenceException {
        change(pauses -> pauses.resetFromError(key));
    }

    @Override
    public void pauseTrigger(TriggerKey key) throws JobPersistenceException {
        change(pauses -> pauses.setTrigger(key, true));
    }

    @Override
    public void resumeTrigger(TriggerKey key) throws JobPersistenceException {
        change(pauses -> pauses.setTrigger(key, false));
    }

    @Override
    public void pauseJob(JobKey key) throws JobPersistenceException {
        change(pauses -> pauses.setJob(key, true));
    }

    @Override
    public void resumeJob(JobKey key) throws JobPersistenceException {
        change(pauses -> pauses.setJob(key, false));
    }

    @Override
    public Collection<String> pauseJobs(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return edit(pauses -> pauses.setJobs(matcher, true));
    }

    @Override
    public Collection<String> resumeJobs(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return edit(pauses -> pauses.setJobs(matcher, false));
    }

    @Override
    public Collection<String> pauseTriggers(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        return edit(pauses -> pauses.pauseGroups(matcher));
    }

    @Override
    public Collection<String> resumeTriggers(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        return edit(pauses -> pauses.resumeGroups(matcher));
    }

    @Override
    public void pauseAll() throws JobPersistenceException {
        change(Pauses::pauseAll);
    }

    @Override
    public void resumeAll() throws JobPersistenceException {
        change(Pauses::resumeAll);
    }

    private void change(PauseAction action) throws JobPersistenceException {
        edit(pauses -> {
            action.apply(pauses);
            return true;
        });
    }

    private <T> T edit(PauseStep<T> step) throws JobPersistenceException {
        SchedulerSignaler signaler = running();
        Map.Entry<T, List<Misfire>> done = calls().edit(edit -> {
            Pauses pauses = new Pauses(edit, signaler != null);
            return Map.entry(step.apply(pauses), pauses.misfires());
        });
        done.getValue().forEach(misfire -> misfire.announce(requireNonNull(signaler)));
        return done.getKey();
    }
}
