package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.quartz.JobKey;
import org.quartz.JobPersistenceException;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.Trigger.TriggerState;

/** Writes what one batch of ended runs asks of their triggers and jobs. */
final class Completion {
    private final Ledger ledger;
    private final Edit edit;
    private final Entries entries;
    private final Names names;

    Completion(Model model, Ledger ledger) {
        this.ledger = ledger;
        edit = new Edit(model, ledger, false);
        entries = edit.entries;
        names = edit.names;
    }

    /** Returns the jobs that met a locked entry. */
    Set<Long> write(List<Adapter.Ended<Firing>> all) throws JobPersistenceException {
        // A run that was cut short keeps its mark of having fired, and so is recovered when it is next admitted.
        List<Adapter.Ended<Firing>> ends = all.stream()
                .filter(end -> end.finished() || !end.prepared().begun)
                .toList();
        entries.load(
                ends.stream()
                        .filter(end -> end.prepared().changed != null)
                        .map(end -> names.job(jobOf(end)))
                        .toList(),
                Lock.SKIP);
        edit.holdJobs(
                ends.stream().filter(Completion::deletes).map(Completion::jobOf).toList(), Lock.SKIP);
        Map<Long, List<String>> triggers = new HashMap<>();
        ends.forEach(end -> triggers.put(end.job().id, triggersOf(end)));
        entries.load(triggers.values().stream().flatMap(List::stream).toList(), Lock.SKIP);

        Set<Long> busy = new HashSet<>();
        for (Adapter.Ended<Firing> end : ends) {
            List<String> touched = requireNonNull(triggers.get(end.job().id));
            touched.forEach(name -> entries.recognize(name, end.prepared().entry));
            boolean needsJob = end.prepared().changed != null || deletes(end);
            if (touched.stream().anyMatch(entries::busy) || (needsJob && entries.busy(names.job(jobOf(end))))) {
                busy.add(end.job().id);
                continue;
            }
            if (end.finished()) {
                complete(end, edit.all(touched, StoredTrigger.class));
            } else {
                takeBack(end.job(), end.prepared());
            }
            if (end.job().exclusion != null) {
                entries.remove(names.running(jobOf(end)));
            }
        }
        edit.flush();
        return busy;
    }

    private static JobKey jobOf(Adapter.Ended<Firing> end) {
        return end.prepared().ticket.job().job();
    }

    private static boolean deletes(Adapter.Ended<Firing> end) {
        return end.finished() && end.prepared().instruction == CompletedExecutionInstruction.DELETE_TRIGGER;
    }

    private List<String> triggersOf(Adapter.Ended<Firing> end) {
        return switch (end.prepared().instruction) {
            case SET_ALL_JOB_TRIGGERS_COMPLETE, SET_ALL_JOB_TRIGGERS_ERROR ->
                entries.children(List.of(names.job(jobOf(end))));
            default ->
                end.finished() && end.prepared().instruction == CompletedExecutionInstruction.NOOP
                        ? List.of()
                        : List.of(names.trigger(end.prepared().ticket.trigger().trigger()));
        };
    }

    private void complete(Adapter.Ended<Firing> end, List<StoredTrigger> triggers) throws JobPersistenceException {
        Firing firing = end.prepared();
        for (StoredTrigger trigger : triggers) {
            switch (firing.instruction) {
                case DELETE_TRIGGER -> {
                    // A last firing may have rescheduled its trigger, which is then another one.
                    boolean spent = trigger.wasFiredBy(end.job().id)
                            && trigger.trigger().next() == null;
                    if (trigger.job().equals(jobOf(end))
                            && (spent || firing.stored.trigger().next() != null)) {
                        edit.remove(trigger);
                    }
                }
                case SET_TRIGGER_COMPLETE, SET_ALL_JOB_TRIGGERS_COMPLETE ->
                    edit.save(trigger, trigger.in(TriggerState.COMPLETE));
                case SET_TRIGGER_ERROR, SET_ALL_JOB_TRIGGERS_ERROR ->
                    edit.save(trigger, trigger.in(TriggerState.ERROR));
                case NOOP, RE_EXECUTE_JOB -> {}
            }
        }
        StoredJob changed = firing.changed;
        if (changed != null) {
            StoredJob job = edit.job(jobOf(end));
            if (job != null) {
                edit.save(job.with(changed.data()));
            }
        }
    }

    /** The job goes back to the queue before its run began, so its trigger is put back as it was if it still can be. */
    private void takeBack(JobRow row, Firing firing) throws JobPersistenceException {
        StoredTrigger before = firing.before;
        StoredTrigger now = edit.trigger(firing.ticket.trigger().trigger());
        Long next = firing.stored.trigger().next();
        Ticket.Owed owed = null;
        if (before != null && now != null && now.wasFiredBy(row.id)) {
            boolean untouched =
                    now.state() == TriggerState.NORMAL || (next == null && now.state() == TriggerState.COMPLETE);
            edit.save(now, untouched ? before : before.in(now.state()));
        } else if (before == null || (next != null && next * 1000 <= Stages.await(ledger.now()))) {
            // A later firing may have taken the trigger on. Otherwise only the application can have changed it.
            owed = firing.stored;
        }
        row.payload = Json.write(firing.ticket.with(null, owed));
        ledger.save(row);
    }
}
