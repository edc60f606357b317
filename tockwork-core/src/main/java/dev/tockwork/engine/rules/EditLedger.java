package dev.tockwork.engine.rules;

import dev.tockwork.JobInfo;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.JobRow;
import dev.tockwork.spi.Ledger;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.NewJob;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Stages;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** An edit, as an adapter sees it. */
public final class EditLedger implements Ledger {
    private static final int KEY_LIMIT = 190;
    private static final int SUFFIXES = 1 << 30;

    private final Edit edit;
    private final String type;

    public EditLedger(Edit edit, String type) {
        this.edit = edit;
        this.type = type;
    }

    @Override
    public CompletableFuture<Long> now() {
        return (edit.now() == 0 ? edit.readClock() : Stages.done()).thenApply(_ -> edit.now());
    }

    @Override
    public SettingTable settings() {
        return edit.tables.settings();
    }

    @Override
    public CompletableFuture<List<Long>> add(List<Pending> pending) {
        List<NewJob> jobs = pending.stream().map(this::job).toList();
        return edit.tables.jobs().insert(jobs).thenCompose(rows -> {
            Long[] ids = new Long[rows.size()];
            return Stages.each(IntStream.range(0, ids.length).boxed().toList(), i -> {
                        if (rows.get(i).isEmpty()) {
                            return add(List.of(pending.get(i))).thenAccept(again -> ids[i] = again.get(0));
                        }
                        ids[i] = rows.get(i).get().id();
                        edit.hint(Hint.of(jobs.get(i), rows.get(i).get()));
                        return Stages.done();
                    })
                    .thenApply(_ -> List.of(ids));
        });
    }

    private NewJob job(Pending job) {
        String key = ErrorText.clean(job.key(), KEY_LIMIT) + " #"
                + Integer.toString(ThreadLocalRandom.current().nextInt(SUFFIXES), Character.MAX_RADIX);
        return new NewJob(
                type,
                key,
                0,
                job.dueAt(),
                0,
                job.payload(),
                null,
                job.exclusion(),
                null,
                null,
                null,
                "",
                new NewJob.Standing(JobInfo.State.READY, false, true));
    }

    @Override
    public CompletableFuture<List<JobRow>> jobs(Collection<Long> ids, Lock lock) {
        return lock == Lock.NONE
                ? edit.tables.jobs().get(ids, lock)
                : edit.loadJobs(ids, lock)
                        .thenCompose(_ -> now())
                        .thenApply(now -> ids.stream()
                                .map(edit::job)
                                .filter(Objects::nonNull)
                                .toList());
    }

    @Override
    public void save(JobRow job) {
        edit.save(job);
    }

    @Override
    public boolean remove(JobRow job) {
        if (job.owner == null) {
            edit.delete(job);
        }
        return job.owner == null;
    }
}
