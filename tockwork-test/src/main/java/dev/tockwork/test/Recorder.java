package dev.tockwork.test;

import dev.tockwork.Interceptor;
import dev.tockwork.Job;
import dev.tockwork.Listener;
import dev.tockwork.Run;
import dev.tockwork.RunInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps what was enqueued and what ran. Only the database knows whether a job was stored, since its key may be taken or
 * its transaction roll back. So each job carries a mark in its context, which a trigger notes and takes off again.
 */
final class Recorder implements Interceptor, Listener {
    private static final String MARK = "tockworkTestMark";
    private static final String NOTE_MARK = """
            WHEN NEW.context ->> '%1$s' IS NOT NULL BEGIN
                INSERT INTO tockwork_test_stored VALUES (NEW.context ->> '%1$s');
                UPDATE tockwork_jobs SET context = nullif(json_remove(context, '$.%1$s'), '{}') WHERE id = NEW.id;
            END""".formatted(MARK);
    private static final String DDL = """
            CREATE TABLE tockwork_test_stored (mark INTEGER);
            CREATE TRIGGER tockwork_test_created AFTER INSERT ON tockwork_jobs %1$s;
            CREATE TRIGGER tockwork_test_replaced AFTER UPDATE OF context ON tockwork_jobs %1$s;
            CREATE TRIGGER tockwork_test_followed AFTER UPDATE OF follow_up ON tockwork_jobs
            WHEN NEW.follow_up IS NOT NULL BEGIN
                INSERT INTO tockwork_test_stored VALUES ((NEW.follow_up ->> 'context') ->> '%2$s');
            END""".formatted(NOTE_MARK, MARK);

    private final TestDatabase database;
    private final Map<Long, Job<?>> offered = new HashMap<>();
    private final List<RunInfo> runs = new ArrayList<>();
    private long marks;
    private long starts;

    Recorder(TestDatabase database) {
        this.database = database;
        database.execute(DDL);
    }

    @Override
    public synchronized <T> Job<T> enqueuing(Job<T> job) {
        offered.put(++marks, job);
        return job.context(MARK, Long.toString(marks));
    }

    @Override
    public synchronized void started(Run run, Duration lateness) {
        starts++;
    }

    @Override
    public synchronized void ended(RunInfo run) {
        runs.add(run);
    }

    synchronized List<Job<?>> enqueued() {
        return database.numbers("SELECT DISTINCT mark FROM tockwork_test_stored ORDER BY mark").stream()
                .<Job<?>>map(offered::get)
                .filter(Objects::nonNull)
                .toList();
    }

    synchronized List<RunInfo> runs() {
        return List.copyOf(runs);
    }

    synchronized long starts() {
        return starts;
    }

    synchronized void clear() {
        offered.clear();
        runs.clear();
    }
}
