package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.RunInfo;
import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.ScheduleRow;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import dev.tockwork.spi.Work;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows that one transaction has locked, and what is to be written. */
public final class Edit {
    final Tables tables;
    final Dependants dependants = new Dependants(this);
    private final Map<Long, JobRow> jobs = new HashMap<>();
    private final Map<String, Plan> plans = new HashMap<>();
    private final Set<Long> busyJobs = new HashSet<>();
    private final Set<String> busySchedules = new HashSet<>();
    private final Definitions definitions = new Definitions();
    private final Changes changes = new Changes();
    private long now;

    private Edit(Tables tables) {
        this.tables = tables;
    }

    /** A transaction's value, with the hints to pass on once it has committed. */
    public record Result<T>(T value, Collection<Hint> hints) {}

    /** Work that makes an edit and writes it. */
    public static <T> Work<Result<T>> work(Function<Edit, CompletableFuture<T>> steps) {
        return tables -> {
            Edit edit = new Edit(tables);
            return steps.apply(edit)
                    .thenCompose(value -> edit.write().thenApply(_ -> new Result<>(value, edit.changes.hints())));
        };
    }

    /** Tells the dependants, writes what has been decided so far, and forgets the rows. */
    CompletableFuture<Void> write() {
        return dependants.resolve().thenCompose(_ -> writeWithoutDependants());
    }

    /** Leaves the dependants for a later {@link #write}, when all the edges are in. */
    CompletableFuture<Void> writeWithoutDependants() {
        jobs.clear();
        plans.clear();
        return changes.write(tables, now);
    }

    /** Writes the edit, and then runs steps that must take their locks after all of its own. */
    public <T> CompletableFuture<T> afterWriting(Work<T> steps) {
        return write().thenCompose(_ -> steps.run(tables));
    }

    /** Locks schedules, then the jobs of these tickets, and reads the clock. */
    CompletableFuture<Void> lock(Collection<? extends Ticket> tickets, Lock lock) {
        Set<String> schedules = new HashSet<>();
        for (Ticket ticket : tickets) {
            if (ticket.schedule() != null) {
                schedules.add(ticket.schedule());
            }
        }
        return loadSchedules(schedules, lock)
                // To hold a job whose schedule is busy would only hinder the transaction that has the schedule.
                .thenCompose(_ -> loadJobs(
                        tickets.stream()
                                .filter(ticket -> !busySchedules.contains(ticket.schedule()))
                                .map(Ticket::jobId)
                                .toList(),
                        lock))
                .thenRun(() -> tickets.stream()
                        .filter(Ticket::queueMoves)
                        .map(ticket -> jobs.get(ticket.jobId()))
                        .filter(Objects::nonNull)
                        .forEach(changes.promotions::moves))
                .thenCompose(_ -> readClock());
    }

    /** Waits in line for the lock on the ticket's job, or on its schedule if it has one and that is preferred. */
    public CompletableFuture<?> awaitLock(Ticket ticket, boolean ofSchedule) {
        String schedule = ticket.schedule();
        return ofSchedule && schedule != null
                ? tables.schedules().get(Set.of(schedule), Lock.WAIT)
                : tables.jobs().get(Set.of(ticket.jobId()), Lock.WAIT);
    }

    CompletableFuture<Void> loadSchedules(Collection<String> names, Lock lock) {
        // On a snapshot it takes a lock to read a calendar, and that one comes first.
        CompletableFuture<Void> calendars = lock != Lock.NONE && tables.onSnapshot()
                ? read(names, Lock.NONE, Lock.LATEST).thenRun(() -> names.forEach(plans::remove))
                : Stages.done();
        return calendars
                .thenCompose(_ -> read(names, lock, lock == Lock.NONE ? lock : Lock.LATEST))
                .thenCompose(_ -> {
                    List<String> missing = new ArrayList<>(names);
                    missing.removeIf(plans::containsKey);
                    return tables.schedules()
                            .get(lock == Lock.SKIP ? missing : List.of(), Lock.NONE)
                            .thenAccept(rows -> rows.forEach(row -> busySchedules.add(row.name)));
                });
    }

    /** Takes schedules in, with their calendars. Those are read after the lock, so an edit to one is never missed. */
    private CompletableFuture<Void> read(Collection<String> names, Lock lock, Lock ofCalendars) {
        return tables.schedules().get(names, lock).thenCompose(rows -> {
            Set<String> calendars = new HashSet<>();
            for (ScheduleRow row : rows) {
                Plan plan = new Plan(row, definitions);
                plans.put(row.name, plan);
                if (row.calendars != null) {
                    calendars.addAll(plan.definition().times().calendars());
                }
            }
            return loadCalendars(calendars, ofCalendars);
        });
    }

    CompletableFuture<Void> loadCalendars(Collection<String> names, Lock lock) {
        return StoredCalendar.load(tables, names, lock).thenAccept(definitions::addCalendars);
    }

    CompletableFuture<Void> loadJobs(Collection<Long> ids, Lock lock) {
        Set<Long> wanted = new HashSet<>(ids);
        wanted.removeIf(id -> jobs.containsKey(id) || changes.deletedJobs.contains(id));
        return tables.jobs().get(wanted, lock).thenCompose(rows -> {
            rows.forEach(row -> jobs.put(row.id, row));
            wanted.forEach(busyJobs::remove);
            List<Long> missing = rows.size() == wanted.size()
                    ? List.of()
                    : wanted.stream().filter(id -> !jobs.containsKey(id)).toList();
            return tables.jobs()
                    .get(lock == Lock.SKIP ? missing : List.of(), Lock.NONE)
                    .thenAccept(seen -> seen.forEach(row -> busyJobs.add(row.id)));
        });
    }

    CompletableFuture<Void> readClock() {
        return tables.now().thenAccept(time -> now = time);
    }

    long now() {
        return now;
    }

    Definitions definitions() {
        return definitions;
    }

    @Nullable
    JobRow job(@Nullable Long id) {
        return id == null ? null : jobs.get(id);
    }

    @Nullable
    Plan plan(@Nullable String schedule) {
        return schedule == null ? null : plans.get(schedule);
    }

    /** Whether another transaction has the job locked. That says nothing of who owns it. */
    boolean busy(long id) {
        return busyJobs.contains(id);
    }

    boolean busy(Ticket ticket) {
        return busy(ticket.jobId()) || busySchedules.contains(ticket.schedule());
    }

    /** The ownership check: the job, if the ticket is still good. */
    @Nullable
    JobRow owned(long node, Ticket ticket) {
        JobRow job = jobs.get(ticket.jobId());
        return job != null && job.ownedBy(node, ticket.token()) ? job : null;
    }

    void save(JobRow job) {
        changes.updatedJobs.put(job.id, job);
    }

    /** Puts an unclaimed job in the queue. */
    void ready(JobRow job) {
        job.state = JobInfo.State.READY;
        save(job);
        hint(Hint.of(job));
    }

    /** Gives an unclaimed job a clean record, and puts it in the queue unless it has a parent to wait for. */
    void restart(JobRow job) {
        job.failures = 0;
        job.error = null;
        job.suspicion = null;
        if (job.linked) {
            dependants.recheck(job);
        } else {
            ready(job);
        }
    }

    /** Lets the next waiter have the job's exclusion, which this job held or was next in line for. */
    void vacate(JobRow job) {
        boolean inLine = job.holdsExclusion || job.state == JobInfo.State.READY;
        if (job.exclusion != null && inLine && changes.vacaters.add(job.id)) {
            promote(job.exclusion, 1);
        }
        job.holdsExclusion = false;
    }

    /** A waiter that we have locked is passed over if its holder ends meanwhile, so it has to ask again. */
    void requeueIfWaiting(JobRow job) {
        if (job.state == JobInfo.State.WAITING) {
            ready(job);
        }
    }

    /** Makes this many more of an exclusion's waiters ready. */
    void promote(String exclusion, int waiters) {
        changes.promotions.add(exclusion, waiters);
    }

    void delete(JobRow job) {
        vacate(job);
        jobs.remove(job.id);
        changes.updatedJobs.remove(job.id);
        changes.deletedJobs.add(job.id);
        if (job.linked) {
            changes.unlinked.add(job.id);
            dependants.tell(job, EdgeTable.State.GONE, null);
        }
    }

    /** Removes a job if it is still failed, and nobody is working on it. */
    void discardIfFailed(long id) {
        changes.staleFailures.add(id);
    }

    void save(Plan plan) {
        changes.schedules.put(plan.row.name, plan.row);
    }

    /** Makes this the schedule's live job. */
    void arm(Plan plan, NewJob job) {
        changes.firings.put(plan.row, job);
        save(plan);
    }

    void record(JobRow job, RunInfo.Result result, @Nullable Ending ending) {
        changes.runs.add(Changes.entry(job, result, ending, now));
    }

    void record(RunInfo entry) {
        changes.runs.add(entry);
    }

    /** Keeps the last steps of a job's extension with its entry in the history, for jobs that wait for it later. */
    void recordExtension(long jobId, Map<Long, String> lastSteps) {
        changes.extensions.computeIfAbsent(jobId, _ -> new HashMap<>()).putAll(lastSteps);
    }

    void hint(Hint hint) {
        changes.hints.add(hint);
    }
}
