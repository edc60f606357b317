package dev.tockwork.quartz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.StoreException;
import dev.tockwork.spi.Adapter;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobPersistenceException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.Trigger.TriggerState;
import org.quartz.TriggerKey;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.SchedulerSignaler;

/** Decides on one batch of due jobs: fires their triggers, handles misfires, and recovers from lost nodes. */
final class Admission {
    private static final long MIN_RETRY_MILLIS = 5;
    private static final long MAX_RETRY_MILLIS = 1000;

    /** The entry of a run that holds its job's exclusion. */
    record Running(long job, String instance) {}

    private final Ledger ledger;
    private final Edit edit;
    private final Entries entries;
    private final Names names;
    private final String instance;
    private final Map<Long, Consumer<SchedulerSignaler>> notices = new LinkedHashMap<>();

    Admission(Model model, Ledger ledger, String instance) {
        this.ledger = ledger;
        this.instance = instance;
        edit = new Edit(model, ledger, false);
        entries = edit.entries;
        names = edit.names;
    }

    /** By job, what listeners should hear of those that do not start. */
    Map<Long, Consumer<SchedulerSignaler>> notices() {
        return notices;
    }

    List<Adapter.Decision<Firing>> decide(List<JobRow> rows) throws JobPersistenceException {
        Map<Long, Ticket> tickets = new HashMap<>();
        Map<Long, Adapter.Decision<Firing>> decisions = new HashMap<>();
        for (JobRow row : rows) {
            try {
                tickets.put(row.id, Ticket.read(requireNonNull(row.payload)));
            } catch (JobPersistenceException e) {
                decisions.put(row.id, new Adapter.Decision.Drop<>(e.getMessage()));
            }
        }
        entries.load(
                tickets.values().stream()
                        .map(t -> names.trigger(t.trigger().trigger()))
                        .toList(),
                Lock.SKIP);
        List<String> context = new ArrayList<>(
                edit.pausesOf(tickets.values().stream().map(t -> t.trigger().group())));
        tickets.values().stream().map(Ticket::job).distinct().forEach(job -> context.add(names.job(job.job())));
        // The engine writes exclusions last. Without this lock, a whole run of another node's could fall between
        // this transaction's reading of a job's data and that write.
        entries.load(
                rows.stream()
                        .filter(row -> row.exclusion != null)
                        .map(row -> tickets.get(row.id))
                        .filter(Objects::nonNull)
                        .map(ticket -> names.job(ticket.job().job()))
                        .toList(),
                Lock.SKIP);
        entries.load(context, Lock.NONE);
        for (JobRow row : rows) {
            Ticket ticket = tickets.get(row.id);
            if (ticket != null) {
                decisions.put(row.id, decide(row, ticket));
                edit.leave(row.id);
            }
        }
        edit.flush();
        for (Adapter.Decision<Firing> decision : decisions.values()) {
            if (decision instanceof Adapter.Decision.Start<Firing> start) {
                start.prepared().entry = entries.written(
                        names.trigger(start.prepared().ticket.trigger().trigger()));
            }
        }
        return rows.stream().map(row -> requireNonNull(decisions.get(row.id))).toList();
    }

    private Adapter.Decision<Firing> decide(JobRow row, Ticket ticket) {
        TriggerKey key = ticket.trigger().trigger();
        if (entries.busy(names.trigger(key))
                || (row.exclusion != null && entries.busy(names.job(ticket.job().job())))) {
            return later(ticket);
        }
        StoredTrigger trigger = null;
        try {
            trigger = edit.trigger(key);
            if (ticket.fired() != null) {
                return recover(row, ticket, ticket.fired(), trigger);
            } else if (ticket.owed() != null) {
                return row.cancelled
                        ? new Adapter.Decision.Drop<>("Cancelled")
                        : repay(row, ticket, ticket.owed(), trigger);
            }
            return trigger != null && trigger.awaits(row.id)
                    ? fire(row, ticket, trigger)
                    : new Adapter.Decision.Drop<>(null);
        } catch (StoreException e) {
            throw e;
        } catch (JobPersistenceException | RuntimeException | LinkageError | StackOverflowError e) {
            if (e.getCause() instanceof ClassNotFoundException missing
                    && missing.getMessage() != null
                    && edit.model.classes().find(missing.getMessage()).isEmpty()) {
                return new Adapter.Decision.Requeue<>(row.dueAt, missing.getMessage());
            }
            if (trigger != null && trigger.awaits(row.id)) {
                edit.save(trigger, trigger.in(TriggerState.ERROR));
            }
            String message = "Trigger '" + key + "' could not be fired: " + e;
            notices.put(row.id, to -> to.notifySchedulerListenersError(message, new SchedulerException(message, e)));
            return new Adapter.Decision.Drop<>(message);
        }
    }

    /** Runs the application's code, which may throw, before it changes anything. */
    private Adapter.Decision<Firing> fire(JobRow row, Ticket ticket, StoredTrigger stored)
            throws JobPersistenceException {
        StoredJob job = edit.job(stored.job());
        if (job == null) {
            // It was added while its job was being deleted.
            edit.remove(stored);
            return new Adapter.Decision.Drop<>("Its job was deleted");
        }
        if (!stored.resumed() && edit.paused(stored.key().getGroup())) {
            // It was added while its group was being paused.
            edit.save(stored, stored.in(TriggerState.PAUSED));
            return new Adapter.Decision.Drop<>(null);
        }
        if (row.cancelled) {
            return skip(ticket, stored);
        }
        JobDetail detail = edit.codec.read(job);
        if ((row.exclusion == null && edit.model.exclusive(job)) || (ticket.recover() && !job.recover())) {
            // The job has changed in a way that the engine must know of before it admits a firing.
            edit.save(stored, stored.in(stored.state()));
            return new Adapter.Decision.Drop<>(null);
        }
        OperableTrigger trigger = edit.codec.read(stored.trigger(), job);
        Calendar calendar;
        try {
            calendar = calendarOf(trigger);
        } catch (JobPersistenceException e) {
            // Not set aside by class, since the calendar may be replaced while the firing stays.
            if (e.getCause() instanceof ClassNotFoundException) {
                return later(ticket);
            }
            throw e;
        }
        if (calendar == null && trigger.getCalendarName() != null) {
            return later(ticket);
        }
        Misfire misfire = edit.model.misfired(stored.trigger()) ? Misfire.handle(trigger, calendar) : null;
        Long at = Codec.millis(trigger.getNextFireTime());
        if (misfire != null && (at == null || at > System.currentTimeMillis())) {
            edit.save(
                    stored,
                    stored.moved(edit.codec.write(trigger, stored.trigger().data())));
            notices.put(row.id, misfire::announce);
            return new Adapter.Decision.Drop<>("Misfired");
        }
        trigger.triggered(calendar);
        StoredTrigger.Spec after = edit.codec.write(trigger, stored.trigger().data());
        Ticket.Owed fired = new Ticket.Owed(job, after, stored.trigger().previous());
        Ticket actual = new Ticket(ticket.job(), ticket.trigger(), requireNonNull(at), job.recover(), null, null);
        Adapter.Decision<Firing> start =
                start(row, new Firing(actual, stored, fired, detail, trigger, calendar, misfire));
        edit.save(stored, stored.moved(after).fired(row.id));
        return start;
    }

    private Adapter.Decision<Firing> repay(JobRow row, Ticket ticket, Ticket.Owed owed, @Nullable StoredTrigger now)
            throws JobPersistenceException {
        StoredJob kept = edit.job(ticket.job().job());
        StoredJob job = Objects.requireNonNullElse(kept, owed.job());
        OperableTrigger trigger = edit.codec.read(owed.trigger(), job);
        Long last = Codec.millis(trigger.getFinalFireTime());
        boolean mayHaveRunOut = last != null && last <= System.currentTimeMillis();
        if ((now == null && !mayHaveRunOut) || (kept == null && job.durable())) {
            return new Adapter.Decision.Drop<>("Unscheduled");
        }
        if (now == null ? edit.paused(ticket.trigger().group()) : now.state() == TriggerState.PAUSED) {
            return later(ticket);
        }
        return start(row, new Firing(ticket, null, owed, edit.codec.read(job), trigger, calendarOf(trigger), null));
    }

    private Adapter.Decision<Firing> start(JobRow row, Firing firing) throws JobPersistenceException {
        firing.trigger.setFireInstanceId(instance + "-" + row.id + "-" + row.token);
        Ticket.Fired fired =
                new Ticket.Fired(row.token, System.currentTimeMillis(), instance, firing.trigger.getPriority());
        row.payload = Json.write(firing.ticket.with(fired, null));
        ledger.save(row);
        if (row.exclusion != null) {
            entries.set(names.running(firing.job.getKey()), null, new Running(row.id, instance));
        }
        return new Adapter.Decision.Start<>(firing);
    }

    /** An operator has cancelled this one firing. */
    private Adapter.Decision<Firing> skip(Ticket ticket, StoredTrigger stored) throws JobPersistenceException {
        if (!holdJob(ticket)) {
            return later(ticket);
        }
        OperableTrigger trigger = edit.codec.readWithoutData(stored.trigger());
        trigger.triggered(calendarOf(trigger));
        if (trigger.getNextFireTime() == null) {
            edit.remove(stored);
        } else {
            edit.save(
                    stored,
                    stored.moved(edit.codec.write(trigger, stored.trigger().data())));
        }
        return new Adapter.Decision.Drop<>("Cancelled");
    }

    /** The run was cut short, and the trigger has moved on. */
    private Adapter.Decision<Firing> recover(
            JobRow row, Ticket ticket, Ticket.Fired fired, @Nullable StoredTrigger trigger)
            throws JobPersistenceException {
        if (!holdJob(ticket)) {
            return later(ticket);
        }
        if (row.exclusion != null) {
            // A cancelled job comes here without its exclusion, which another run may have by now.
            String mark = names.running(ticket.job().job());
            entries.load(List.of(mark), Lock.SKIP);
            Running running = entries.get(mark, Running.class);
            if (running != null && running.job == row.id && !entries.busy(mark)) {
                entries.remove(mark);
            }
        }
        if (trigger != null && trigger.wasFiredBy(row.id) && trigger.trigger().next() == null) {
            edit.remove(trigger);
        }
        if (row.cancelled) {
            return new Adapter.Decision.Drop<>("Cancelled");
        } else if (!ticket.recover() || edit.job(ticket.job().job()) == null) {
            return new Adapter.Decision.Drop<>("Lost with " + fired.instance() + ", and not recovered");
        }
        ObjectNode data = JsonNodeFactory.instance.objectNode();
        if (trigger != null && trigger.trigger().data() != null) {
            data.setAll(trigger.trigger().data());
        }
        data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, ticket.trigger().name())
                .put(
                        Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP,
                        ticket.trigger().group())
                .put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS, Long.toString(fired.at()))
                .put(
                        Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
                        Long.toString(ticket.at()));
        StoredKey key = new StoredKey(Scheduler.DEFAULT_RECOVERY_GROUP, "recover_" + fired.instance() + "_" + row.id);
        StoredTrigger.Spec once = new StoredTrigger.Spec(
                key,
                ticket.job(),
                null,
                null,
                fired.priority(),
                Trigger.MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY,
                ticket.at(),
                null,
                null,
                ticket.at(),
                new StoredSchedule.Simple(0, 0, 0),
                data);
        edit.gainsTrigger(requireNonNull(edit.job(ticket.job().job())));
        edit.save(null, StoredTrigger.of(once, TriggerState.NORMAL));
        return new Adapter.Decision.Drop<>("Lost with " + fired.instance() + ", and recovered as " + key.trigger());
    }

    private boolean holdJob(Ticket ticket) {
        edit.holdJobs(List.of(ticket.job().job()), Lock.SKIP);
        return !entries.busy(names.job(ticket.job().job()));
    }

    /** A copy, since calendars are not safe for several threads. */
    private @Nullable Calendar calendarOf(Trigger trigger) throws JobPersistenceException {
        Calendar calendar = edit.calendar(trigger.getCalendarName());
        return calendar == null ? null : (Calendar) calendar.clone();
    }

    /** The longer that it has waited, the longer it is likely to. */
    private Adapter.Decision<Firing> later(Ticket ticket) {
        long now = Stages.await(ledger.now());
        long delay = Math.clamp((now / 1000 - ticket.at()) / 4, MIN_RETRY_MILLIS, MAX_RETRY_MILLIS);
        return new Adapter.Decision.Requeue<>(now + delay * 1000, "");
    }
}
