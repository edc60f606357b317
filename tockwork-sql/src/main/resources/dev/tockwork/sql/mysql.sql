-- MySQL and MariaDB. See portable.sql and generated.sql, and MysqlKeys for how keys are held.
--
-- Rows are locked and changed through a named index. On a small table the planner would scan, and so wait for rows that
-- other transactions have locked. Only the form of DELETE that joins takes such a hint, and it still scans unless it
-- needs a column outside the key: hence the conditions on lengths, which are always true.

-- name: now
timestampdiff(MICROSECOND, '1970-01-01', utc_timestamp(6))

-- name: lock.wait
FOR UPDATE

-- name: index.hint
FORCE INDEX

-- name: by.primary_key
FORCE INDEX (PRIMARY)

-- name: by.epoch
FORCE INDEX (tockwork_nodes_epoch)

-- name: lock.epoch
-- Locks only the entry in the index on (id, epoch), and so holds off a change of epoch but not a renewal.
LOCK IN SHARE MODE

-- name: insert.unless_taken
ON DUPLICATE KEY UPDATE name = name

-- name: text.exact
/*!80000 COLLATE utf8mb4_0900_bin */ /*M! COLLATE utf8mb4_nopad_bin */

-- name: transaction.isolation
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
START TRANSACTION

-- name: transaction.restart
-- The level of a transaction that a framework has just begun can no longer be set.
COMMIT

-- name: session.idle
cast(coalesce(@tockwork.idle, @@session.wait_timeout) AS UNSIGNED)

-- name: session.patience
cast(coalesce(@tockwork.patience, @@session.innodb_lock_wait_timeout) AS UNSIGNED)

-- name: session.sending
cast(coalesce(@tockwork.sending, @@session.net_write_timeout) AS UNSIGNED)

-- name: transaction.open
-- The server ends a session that stays idle, or takes no rows, which frees the locks of a node that freezes. No setting
-- ends with the transaction, so the session's own values are kept for transaction.close.
SET @tockwork.idle = {session.idle}, @tockwork.patience = {session.patience},
    @tockwork.sending = {session.sending}, SESSION net_write_timeout = 4, SESSION wait_timeout = 4,
    SESSION innodb_lock_wait_timeout = {seconds}

-- name: transaction.open_for_handler
SET @tockwork.idle = {session.idle}, SESSION wait_timeout = {seconds};
SAVEPOINT handler_start

-- name: transaction.resume
-- Fails if the handler's transaction has ended: by a deadlock that it swallowed, or by DDL, which commits.
RELEASE SAVEPOINT handler_start;
{transaction.open}

-- name: transaction.close
SET SESSION wait_timeout = {session.idle}, SESSION innodb_lock_wait_timeout = {session.patience},
    SESSION net_write_timeout = {session.sending}, @tockwork.sending = NULL, @tockwork.idle = NULL, @tockwork.patience = NULL

-- name: schema.lock_name
left(concat('tockwork ', coalesce(database(), '')), 64)

-- name: schema.lock
-- It is the session's, and so lasts through DDL. Should the wait run out, the script is still safe to run.
SET @tockwork.idle = {session.idle}, SESSION wait_timeout = 30;
DO get_lock({schema.lock_name}, 100)

-- name: schema.unlock
DO release_lock({schema.lock_name})

-- name: schema.exists
SELECT table_name AS name FROM information_schema.tables
WHERE table_name = :table AND table_schema = coalesce(nullif(:schema, ''), database())

-- name: schema.strict_snapshots
SHOW VARIABLES LIKE 'innodb_snapshot_isolation'

-- name: schema.namespace_exists
SELECT schema_name AS name FROM information_schema.schemata WHERE schema_name = :schema

-- name: job.insert
INSERT INTO tockwork_jobs
    (type, key, priority, due_at, payload, context, exclusion, schedule, firing, expires_at, created_at, tag, state,
     linked, managed)
VALUES <<(:type, :key, :priority, coalesce(:due_at, :asked_at + :delay), coalesce(:payload, ''), :context, :exclusion,
          :schedule, :firing, :expires_at, :asked_at, :tag, :state, :linked, :managed), ...>>;
SELECT last_insert_id() AS id, @@session.auto_increment_increment AS step, :rows AS jobs

-- name: job.copy_payload
UPDATE tockwork_jobs j {by.primary_key} STRAIGHT_JOIN tockwork_schedules s {by.primary_key} ON s.name = j.schedule
SET j.payload = s.payload
WHERE j.id IN (<<:id, ...>>)

-- name: job.seen
SELECT id FROM tockwork_jobs WHERE id IN (<<:id, ...>>)

-- name: job.fence
INSERT INTO tockwork_jobs (type) VALUES ('');
SELECT last_insert_id() AS id

-- name: job.holders
tockwork_jobs {by.line} WHERE state = 'ready' AND waits_for

-- name: job.update.short
-- For rows without long text, which MariaDB cuts short in a union that it has prepared. Others are updated one by one.
UPDATE (<<SELECT :id AS id, :state AS state, :priority AS priority, :due_at AS due_at, :payload AS payload,
                 :exclusion AS exclusion, :holds_exclusion AS holds_exclusion, :owner AS owner, :failures AS failures,
                 :error AS error, :suspicion AS suspicion, :cancelled AS cancelled, :follow_up AS follow_up,
                 :schedule AS schedule, :firing AS firing, :expires_at AS expires_at, :context AS context, :tag AS tag,
                 :slot AS slot, :linked AS linked, :progress AS progress UNION ALL ...>>) r
STRAIGHT_JOIN tockwork_jobs j {by.primary_key} ON j.id = r.id
SET j.state = r.state, j.priority = r.priority, j.due_at = r.due_at,
    j.payload = coalesce(convert(r.payload USING utf8mb4) {text.exact}, j.payload),
    j.exclusion = r.exclusion, j.holds_exclusion = r.holds_exclusion, j.owner = r.owner, j.failures = r.failures,
    j.error = r.error, j.suspicion = r.suspicion, j.cancelled = r.cancelled, j.follow_up = r.follow_up,
    j.schedule = r.schedule, j.firing = r.firing, j.expires_at = r.expires_at, j.context = r.context, j.tag = r.tag,
    j.slot = r.slot, j.linked = r.linked, j.progress = r.progress

-- name: ids.range
-- A scan locks the row after its end too, and so must end on one of its own.
(id BETWEEN :first AND :last - 1 OR id = :last)

-- name: queue.count_due
<<SELECT type, count(*) AS jobs FROM (SELECT type FROM {queue.due} ORDER BY {queue.order} LIMIT :most) due
  GROUP BY type UNION ALL ...>>

-- name: queue.take.range
{queue.taking} WHERE {ids.range}

-- name: job.deleting
DELETE j FROM tockwork_jobs j {by.primary_key} WHERE length(created_at) >= 0 AND

-- name: job.delete
{job.deleting} id IN (<<:id, ...>>)

-- name: job.completing
-- It leaves a job whose key someone else has locked.
SELECT j.id, j.token, j.type, j.key, j.failures, j.due_at FROM tockwork_jobs j {by.primary_key} LEFT JOIN {key.of_job}
WHERE owner = :node AND {job.plain} AND (j.key IS NULL OR k.job_id IS NOT NULL) AND

-- name: job.completable
{job.completing} id IN (<<:id, ...>>) {lock}

-- name: job.completable.range
{job.completing} {ids.range} {lock}

-- name: job.delete_completed
-- One statement for both tables would take twice as long.
{key.release_of_jobs};
{job.delete}

-- name: job.delete_completed.range
{key.releasing} {ids.range};
{job.deleting} {ids.range}

-- name: key.of_job
-- A failed job holds no key, and to look for its row would lock a gap.
tockwork_keys k {by.primary_key}
    ON k.type = j.type AND k.key = CASE WHEN j.state <> 'failed' THEN j.key END AND k.job_id = j.id

-- name: key.of_exclusion
tockwork_keys x {by.primary_key}
    ON x.type = CASE WHEN j.holds_exclusion THEN left(j.type, 0) END AND x.key = concat(j.slot, ' ', j.exclusion)
   AND x.job_id = j.id

-- name: key.lock_of_jobs
SELECT j.id, j.type, CASE WHEN j.state <> 'failed' THEN j.key END AS held, k.job_id IS NOT NULL AS keyed,
       x.job_id IS NOT NULL AS excluding
FROM tockwork_jobs j {by.primary_key} LEFT JOIN {key.of_job} LEFT JOIN {key.of_exclusion}
WHERE j.id IN (<<:id, ...>>) {lock.skip}

-- name: key.releasing
DELETE k FROM tockwork_jobs j {by.primary_key} STRAIGHT_JOIN {key.of_job} WHERE

-- name: key.release_of_jobs
{key.releasing} id IN (<<:id, ...>>)

-- name: key.release_exclusions
DELETE x FROM tockwork_jobs j {by.primary_key} STRAIGHT_JOIN {key.of_exclusion} WHERE j.id IN (<<:id, ...>>)

-- name: key.take
-- Changing a row that is there makes it visible to a snapshot that is older.
INSERT INTO tockwork_keys (type, key, job_id) VALUES <<(:type, :key, :id), ...>>
ON DUPLICATE KEY UPDATE contested = contested + 1

-- name: key.take_over
UPDATE tockwork_keys SET job_id = :id WHERE type = :type AND key = :key

-- name: key.holders
SELECT type, key, job_id FROM tockwork_keys {by.primary_key} WHERE <<type = :type AND key = :key OR ...>> {lock}

-- name: key.release
DELETE k FROM tockwork_keys k {by.primary_key} WHERE <<type = :type AND key = :key AND job_id = :id OR ...>>

-- name: edge.lock_parents
SELECT {edge.columns} FROM tockwork_edges FORCE INDEX (tockwork_edges_child)
WHERE child = :id AND state = :state AND parent > 0 AND parent < 9223372036854775807
ORDER BY parent LIMIT :most FOR UPDATE

-- name: node.wait_briefly
-- While a change of every epoch waits for one frozen node's claim, it keeps the others from renewing.
SET SESSION innodb_lock_wait_timeout = 1

-- name: edge.reserve
{edge.insert} {insert.unless_taken}

-- name: edge.delete
DELETE e FROM tockwork_edges e {by.primary_key}
WHERE (<<parent = :parent AND state = :state AND child = :child OR ...>>) AND length(name) >= 0

-- name: run.delete
DELETE r FROM tockwork_runs r {by.primary_key} WHERE id IN (<<:id, ...>>) AND length(type) >= 0

-- name: run.fence
INSERT INTO tockwork_runs (id, job_id, type, attempt, result, due_at, ended_at) VALUES

-- name: run.fence_end
{run.fence} (NULL, :job, '', 0, 'done', 0, 0);
SELECT last_insert_id() AS id

-- name: run.lock_last
-- Going down, it locks the gap below the entry at which it stops. That may be the first of these two.
{run.fence} (-2 * :end, :job, '', 0, 'done', 0, 0), (-2 * :end - 1, :job, '', 0, 'done', 0, 0);
SELECT id FROM tockwork_runs FORCE INDEX (tockwork_runs_job) WHERE job_id = :job AND id < :end
ORDER BY id DESC LIMIT 1 FOR UPDATE

-- name: run.touch
-- A snapshot shows the rows that its own transaction has changed.
UPDATE tockwork_runs SET attempt = attempt + 1 WHERE id = :id;
UPDATE tockwork_runs SET attempt = attempt - 1 WHERE id = :id

-- name: schedule.update.short
UPDATE (<<SELECT :name AS name, :group_name AS group_name, :definition AS definition, :payload AS payload,
                 :calendars AS calendars, :revision AS revision, :created_at AS created_at, :starts_at AS starts_at,
                 :paused AS paused, :orphaned AS orphaned, :deleted AS deleted, :takes_turns AS takes_turns,
                 :declared AS declared, :formerly_declared AS formerly_declared, :job_id AS job_id, :next_at AS next_at,
                 :decided_through AS decided_through, :last_at AS last_at, :firings AS firings, :failures AS failures,
                 :failed_job_id AS failed_job_id, :last_success_at AS last_success_at, :saved_state AS saved_state,
                 :paused_by AS paused_by UNION ALL ...>>) r
STRAIGHT_JOIN tockwork_schedules s {by.primary_key} ON s.name = convert(r.name USING utf8mb4) {text.exact}
SET s.group_name = r.group_name,
    s.definition = coalesce(convert(r.definition USING utf8mb4) {text.exact}, s.definition),
    s.payload = coalesce(convert(r.payload USING utf8mb4) {text.exact}, s.payload),
    s.calendars = r.calendars, s.revision = r.revision, s.created_at = r.created_at, s.starts_at = r.starts_at,
    s.paused = r.paused, s.orphaned = r.orphaned, s.deleted = r.deleted, s.takes_turns = r.takes_turns,
    s.declared = r.declared, s.formerly_declared = r.formerly_declared, s.job_id = r.job_id, s.next_at = r.next_at,
    s.decided_through = r.decided_through, s.last_at = r.last_at, s.firings = r.firings, s.failures = r.failures,
    s.failed_job_id = r.failed_job_id, s.last_success_at = r.last_success_at, s.saved_state = r.saved_state,
    s.paused_by = r.paused_by

-- name: schedule.delete
DELETE s FROM tockwork_schedules s {by.primary_key} WHERE name IN (<<:name, ...>>) AND length(definition) >= 0

-- name: schedule.using_calendar
SELECT name FROM tockwork_schedules
WHERE calendars IS NOT NULL AND json_contains(calendars, json_quote(convert(:name USING utf8mb4) {text.exact}))

-- name: schedule.lock_using_calendar
SELECT name FROM tockwork_schedules {by.primary_key}
WHERE name IN (<<:name, ...>>) AND json_contains(calendars, json_quote(convert(:calendar USING utf8mb4) {text.exact}))
FOR UPDATE

-- name: schedule.fence
INSERT INTO tockwork_schedules (name, group_name, calendars, deleted) VALUES <<(:name, :group_name, :calendars, TRUE), ...>>

-- name: schedule.calendar_digests
-- A fence's digest is empty, and so comes between the schedules that have no calendars and those that have.
SELECT name, hex(calendars_digest) AS digest FROM tockwork_schedules FORCE INDEX (tockwork_schedules_calendars)
WHERE calendars_digest > ''

-- name: schedule.lock_calendar_digests
{schedule.calendar_digests} LOCK IN SHARE MODE

-- name: schedule.lock_group
SELECT name FROM tockwork_schedules FORCE INDEX (tockwork_schedules_group)
WHERE group_name = :name AND name > :first AND name < :last AND NOT deleted FOR UPDATE

-- name: setting.insert
-- The stamp tells the rows that this statement added from those that were there.
INSERT INTO tockwork_settings (name, parent, value, stamp) VALUES <<(:name, :parent, :value, :stamp), ...>>
{insert.unless_taken};
SELECT name FROM tockwork_settings WHERE name IN (<<:name, ...>>) AND stamp = :stamp

-- name: setting.put
INSERT INTO tockwork_settings (name, parent, value) VALUES <<(:name, :parent, :value), ...>>
ON DUPLICATE KEY UPDATE parent = VALUES(parent), value = VALUES(value)

-- name: setting.delete
DELETE s FROM tockwork_settings s {by.primary_key} WHERE name IN (<<:name, ...>>) AND length(value) >= 0

-- name: page.jobs_of_schedule
SELECT {page.job_columns} FROM tockwork_jobs j FORCE INDEX (tockwork_jobs_lookup)
WHERE lookup = crc32(convert(:schedule USING utf8mb4)) AND schedule = :schedule AND id < :id
ORDER BY id DESC LIMIT :most

-- name: page.failed_jobs_of_plain_key
SELECT {page.job_columns} FROM tockwork_jobs j FORCE INDEX (tockwork_jobs_lookup)
WHERE lookup = crc32(convert(concat(:type, ' ', :key) USING utf8mb4))
  AND state = 'failed' AND type = :type AND key = :key AND id < :id
ORDER BY id DESC LIMIT :most

-- name: run.id_step
@@session.auto_increment_increment
