package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.spi.Lock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.impl.matchers.StringMatcher;
import org.quartz.spi.OperableTrigger;

/** Answers the API's questions. */
final class Reads {
    private final Edit edit;
    private final Entries entries;
    private final Names names;

    Reads(Edit edit) {
        this.edit = edit;
        entries = edit.entries;
        names = edit.names;
    }

    boolean exists(String name) {
        entries.load(List.of(name), Lock.NONE);
        return entries.exists(name);
    }

    @Nullable
    JobDetail job(JobKey key) throws JobPersistenceException {
        return exists(names.job(key)) ? edit.codec.read(requireNonNull(edit.job(key))) : null;
    }

    List<JobDetail> jobs(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        List<JobDetail> jobs = new ArrayList<>();
        for (StoredJob job : storedJobs(matcher)) {
            jobs.add(edit.codec.read(job));
        }
        return jobs;
    }

    Set<JobKey> jobKeys(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return storedJobs(matcher).stream().map(job -> job.key().job()).collect(Collectors.toSet());
    }

    private List<StoredJob> storedJobs(GroupMatcher<JobKey> matcher) throws JobPersistenceException {
        return edit.all(scan(names.jobs(), matcher), StoredJob.class).stream()
                .filter(job -> matcher.isMatch(job.key().job()))
                .toList();
    }

    List<StoredTrigger> storedTriggers(GroupMatcher<TriggerKey> matcher) throws JobPersistenceException {
        return edit.triggers(scan(names.triggers(), matcher), Lock.NONE).stream()
                .filter(trigger -> matcher.isMatch(trigger.key()))
                .toList();
    }

    private List<String> scan(String kind, GroupMatcher<?> matcher) {
        return entries.scan(namesOneGroup(matcher) ? Names.group(kind, matcher.getCompareToValue()) : kind);
    }

    static boolean namesOneGroup(GroupMatcher<?> matcher) {
        return matcher.getCompareWithOperator() == StringMatcher.StringOperatorName.EQUALS;
    }

    @Nullable
    OperableTrigger trigger(TriggerKey key) throws JobPersistenceException {
        List<OperableTrigger> found = triggers(edit.triggers(List.of(names.trigger(key)), Lock.NONE));
        return found.isEmpty() ? null : found.get(0);
    }

    List<OperableTrigger> triggers(List<StoredTrigger> stored) throws JobPersistenceException {
        entries.load(
                stored.stream()
                        .filter(Reads::needsJob)
                        .map(t -> names.job(t.job()))
                        .toList(),
                Lock.NONE);
        List<OperableTrigger> triggers = new ArrayList<>();
        for (StoredTrigger trigger : stored) {
            triggers.add(edit.codec.read(trigger.trigger(), needsJob(trigger) ? edit.job(trigger.job()) : null));
        }
        return triggers;
    }

    private static boolean needsJob(StoredTrigger trigger) {
        return JobData.hasObjects(trigger.trigger().data());
    }

    TriggerState state(TriggerKey key) throws JobPersistenceException {
        if (!exists(names.trigger(key))) {
            return TriggerState.NONE;
        }
        StoredTrigger trigger = requireNonNull(edit.trigger(key));
        boolean blocked = trigger.state() == TriggerState.NORMAL && exists(names.running(trigger.job()));
        return blocked ? TriggerState.BLOCKED : trigger.shown();
    }

    List<String> jobGroups() throws JobPersistenceException {
        return edit.all(entries.firstOfEachGroup(names.jobs()), StoredJob.class).stream()
                .map(job -> job.key().group())
                .collect(Collectors.toList());
    }

    List<String> triggerGroups() throws JobPersistenceException {
        return edit.triggers(entries.firstOfEachGroup(names.triggers()), Lock.NONE).stream()
                .map(trigger -> trigger.key().getGroup())
                .collect(Collectors.toList());
    }

    List<String> calendarNames() throws JobPersistenceException {
        return edit.all(entries.scan(names.calendars()), StoredCalendar.class).stream()
                .map(StoredCalendar::name)
                .collect(Collectors.toList());
    }

    Set<String> pausedGroups() throws JobPersistenceException {
        return edit.all(entries.scan(names.pauses()), Edit.Pause.class).stream()
                .map(Edit.Pause::group)
                .collect(Collectors.toSet());
    }
}
