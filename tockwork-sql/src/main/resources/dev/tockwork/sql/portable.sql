-- The portable path. A database's own files, beside this one, replace the statements that they name.
--
-- :now is the database's time. {name} stands for the text of that name. A statement that is given rows runs once for
-- each, unless it is marked (bulk): then it runs once, and each of the rows' parameters is an array. On MySQL, which
-- has no arrays, what stands between << and ...>> is written out for each row, and :rows is their number.
-- A semicolon ends one statement of several, which run in turn. The names key and value are quoted where they must be.
-- Only H2 gets the text in /*H2 ... */. It sorts unless ORDER BY begins as the index does, and MariaDB sorts if it does.

-- name: job.columns
id, type, key, state, priority, due_at, exclusion, holds_exclusion, owner, token, claimed_at, lease, at_most_once,
failures, error, context, suspicion, cancelled, follow_up, schedule, firing, expires_at, created_at, tag, slot,
linked, progress, CASE WHEN managed THEN payload END AS managed_payload

-- name: edge.columns
parent, state, child, cancels, name, result

-- name: run.columns
job_id, type, key, attempt, result, node, due_at, started_at, ended_at, detail, schedule, scheduled_at

-- name: schedule.columns
name, group_name, definition, calendars, revision, created_at, starts_at, paused, orphaned, deleted, takes_turns,
declared, formerly_declared, job_id, next_at, decided_through, last_at, firings, failures, failed_job_id,
last_success_at, saved_state, paused_by

-- name: by.primary_key
-- Follows a table whose rows are locked, where a scan would lock or wait for other rows too.

-- name: by.queue
-- Follows the table of jobs, as do the next two, and names the index to use.

-- name: by.line

-- name: by.state

-- name: queue.order
/*H2 owner, state, type, tag, priority, */ due_at, id

-- name: queue.locking_order
ORDER BY {queue.order}

-- name: queue.jobs
tockwork_jobs {by.queue} WHERE owner IS NULL AND state = 'ready'

-- name: insert.unless_taken
ON CONFLICT DO NOTHING

-- name: transaction.open_to_wait
-- For work that expects to wait for a lock, and to give up.
{transaction.open}

-- name: transaction.resume
-- Between a transactional handler and the engine's last steps.
{transaction.open}

-- name: clock.now
SELECT :now AS now

-- name: job.insert
INSERT INTO tockwork_jobs
    (type, key, priority, due_at, payload, context, exclusion, schedule, firing, expires_at, created_at, tag, state,
     linked, managed)
VALUES (:type, :key, :priority, coalesce(:due_at, :now + :delay),
        coalesce(:payload, (SELECT payload FROM tockwork_schedules WHERE name = :schedule)),
        :context, :exclusion, :schedule, :firing, :expires_at, :now, :tag, :state, :linked, :managed)
ON CONFLICT (type, key) WHERE key IS NOT NULL AND state <> 'failed' DO NOTHING
RETURNING id, type, key, due_at

-- name: job.get
SELECT {job.columns} FROM tockwork_jobs {by.primary_key} WHERE id IN (<<:id, ...>>) {lock}

-- name: job.holding
SELECT {job.columns} FROM tockwork_jobs WHERE type = :type AND key = :key AND state <> 'failed' {lock}

-- name: job.exclusion_holders
SELECT exclusion, slot, id FROM tockwork_jobs WHERE exclusion = :name AND holds_exclusion

-- name: job.claimed_of_type
SELECT id FROM tockwork_jobs {by.queue} WHERE {census.claimed} AND type = :name

-- name: job.describe
SELECT {job.columns}, payload FROM tockwork_jobs WHERE id = :id

-- name: job.failed
SELECT {job.columns}, payload FROM tockwork_jobs WHERE state = 'failed' AND id > :after ORDER BY id LIMIT :most

-- name: job.update
UPDATE tockwork_jobs
SET state = :state, priority = :priority, due_at = :due_at, payload = coalesce(:payload, payload),
    exclusion = :exclusion, holds_exclusion = :holds_exclusion, owner = :owner, failures = :failures, error = :error,
    suspicion = :suspicion, cancelled = :cancelled, follow_up = :follow_up, schedule = :schedule, firing = :firing,
    expires_at = :expires_at, context = :context, tag = :tag, slot = :slot, linked = :linked, progress = :progress
WHERE id = :id

-- name: job.delete
DELETE FROM tockwork_jobs WHERE id = :id

-- name: job.plain
-- Needs no more than to be deleted.
follow_up IS NULL AND exclusion IS NULL AND schedule IS NULL AND NOT linked

-- name: job.completable
SELECT id, token, type, key, failures, due_at FROM tockwork_jobs {by.primary_key}
WHERE id IN (<<:id, ...>>) AND owner = :node AND {job.plain} {lock}

-- name: job.delete_completed
{job.delete}

-- name: job.waiters
SELECT {job.columns} FROM tockwork_jobs WHERE exclusion = :name AND state = 'waiting'
ORDER BY priority DESC, due_at, id LIMIT :most {lock}

-- name: job.make_ready
UPDATE tockwork_jobs {by.primary_key} SET state = 'ready' WHERE id IN (<<:id, ...>>)

-- name: job.stranded_exclusions
-- Hops from one exclusion to the next, and so reads one waiter of each.
WITH RECURSIVE wanted (name) AS (
    SELECT min(exclusion) FROM tockwork_jobs WHERE state = 'waiting' AND exclusion > :after
    UNION ALL
    SELECT (SELECT min(exclusion) FROM tockwork_jobs WHERE state = 'waiting' AND exclusion > wanted.name)
    FROM wanted WHERE name IS NOT NULL
)
SELECT name FROM wanted
WHERE name IS NOT NULL
  AND (SELECT id FROM tockwork_jobs WHERE exclusion = wanted.name AND holds_exclusion LIMIT 1) IS NULL
LIMIT :most

-- name: job.first_waiters
SELECT min(id) AS id FROM tockwork_jobs WHERE exclusion = :name AND state = 'waiting' GROUP BY type, tag

-- name: queue.next_heads
-- The first unclaimed job of the next priority, and that of the next tag.
<<SELECT type, tag, priority, due_at, id FROM {queue.jobs} AND type = :type AND tag = :tag AND priority >= :next_priority
  ORDER BY /*H2 owner, state, type, tag, */ priority, due_at, id LIMIT 1 UNION ALL ...>>;
<<SELECT type, tag, priority, due_at, id FROM {queue.jobs} AND type = :type AND tag >= :next_tag
  ORDER BY /*H2 owner, state, type, */ tag, priority, due_at, id LIMIT 1 UNION ALL ...>>

-- name: queue.from_position
(due_at, id) >= (:from_due_at, :from_id)

-- name: payload.bytes
octet_length(payload)

-- name: queue.columns
type, id, '' AS place, due_at, key, failures, context, exclusion, suspicion, schedule, firing, expires_at

-- name: queue.due
{queue.jobs} AND type = :type AND tag = :tag AND priority = :priority
  AND {queue.from_position} AND due_at <= :asked_at + :ahead

-- name: queue.candidates
-- Not all of them may fit in the claim, so a long payload is left for queue.taken.
SELECT {queue.columns}, token + 1 AS token, {payload.bytes} AS bytes,
       CASE WHEN {payload.bytes} <= 2000 THEN payload ELSE '' END AS payload
FROM {queue.due} {queue.locking_order} LIMIT :most {lock}

-- name: queue.taking
UPDATE tockwork_jobs {by.primary_key}
SET owner = :node, token = token + 1, claimed_at = :asked_at, lease = :lease, at_most_once = :at_most_once

-- name: queue.take
{queue.taking} WHERE id IN (<<:id, ...>>)

-- name: queue.taken
SELECT {queue.columns}, token, payload FROM tockwork_jobs WHERE id IN (<<:id, ...>>)

-- name: queue.later
<<SELECT type, due_at FROM {queue.jobs} AND type = :type AND tag = :tag AND priority = :priority
    AND due_at >= :asked_at + :ahead + 1
  ORDER BY {queue.order} LIMIT 1 UNION ALL ...>>

-- name: edge.insert
INSERT INTO tockwork_edges ({edge.columns}) VALUES <<(:parent, :state, :child, :cancels, :name, :result), ...>>

-- name: edge.delete
DELETE FROM tockwork_edges WHERE parent = :parent AND state = :state AND child = :child

-- name: edge.open
<<SELECT {edge.columns} FROM tockwork_edges {by.primary_key}
  WHERE parent = :parent AND state = 'open' AND (cancels OR NOT :cancels)
  ORDER BY /*H2 parent, state, */ child LIMIT :most UNION ALL ...>>

-- name: edge.unmet
<<SELECT child FROM tockwork_edges WHERE child = :id AND state = 'open' LIMIT 1 UNION ALL ...>>

-- name: edge.met
SELECT {edge.columns} FROM tockwork_edges WHERE child IN (<<:id, ...>>) AND state = 'met' ORDER BY parent

-- name: edge.notices
SELECT {edge.columns} FROM tockwork_edges WHERE child = 0 ORDER BY state, parent LIMIT :most {lock}

-- name: run.append
INSERT INTO tockwork_runs ({run.columns})
VALUES <<(:job_id, :type, :key, :attempt, :result, :node, :due_at, :started_at, :ended_at, :detail, :schedule,
          :scheduled_at), ...>>

-- name: run.append_done
INSERT INTO tockwork_runs (job_id, type, key, attempt, result, node, due_at, started_at, ended_at)
VALUES <<(:id, :type, :key, :attempt, 'done', :node_name, :due_at, :started_at, :ended_at), ...>>

-- name: run.of_job
-- Sorting on an expression keeps the planner from walking the whole history in the order of its key.
SELECT {run.columns} FROM tockwork_runs WHERE job_id = :id ORDER BY id + 0 DESC LIMIT :most

-- name: run.note_extension
UPDATE tockwork_runs SET extension = :extension WHERE job_id = :id AND result = 'done' AND extension IS NULL

-- name: run.extensions
SELECT job_id, extension FROM tockwork_runs WHERE job_id = :id AND extension IS NOT NULL

-- name: run.of_schedule
SELECT {run.columns} FROM tockwork_runs WHERE schedule = :name ORDER BY id DESC LIMIT :most

-- name: run.id_step
1

-- name: run.prune
-- Only finds them.
SELECT id FROM (SELECT id, ended_at FROM tockwork_runs WHERE id > :after ORDER BY id LIMIT :most) oldest
WHERE ended_at < :now - :age OR ((SELECT max(id) FROM tockwork_runs) - id) / {run.id_step} >= :entries

-- name: run.delete
DELETE FROM tockwork_runs WHERE id = :id

-- name: schedule.reserve
INSERT INTO tockwork_schedules (name, deleted) VALUES <<(:name, TRUE), ...>> {insert.unless_taken}

-- name: schedule.get
SELECT {schedule.columns} FROM tockwork_schedules {by.primary_key} WHERE name IN (<<:name, ...>>) {lock}

-- name: schedule.update
UPDATE tockwork_schedules
SET group_name = :group_name, definition = coalesce(:definition, definition),
    payload = coalesce(:payload, payload),
    calendars = :calendars, revision = :revision, created_at = :created_at, starts_at = :starts_at, paused = :paused,
    orphaned = :orphaned, deleted = :deleted, takes_turns = :takes_turns, declared = :declared,
    formerly_declared = :formerly_declared, job_id = :job_id, next_at = :next_at, decided_through = :decided_through,
    last_at = :last_at, firings = :firings, failures = :failures, failed_job_id = :failed_job_id,
    last_success_at = :last_success_at, saved_state = :saved_state, paused_by = :paused_by
WHERE name = :name

-- name: schedule.delete
DELETE FROM tockwork_schedules WHERE name = :name

-- name: schedule.page
SELECT {schedule.columns} FROM tockwork_schedules WHERE name > :after AND NOT deleted ORDER BY name LIMIT :most

-- name: schedule.declared
SELECT {schedule.columns} FROM tockwork_schedules WHERE declared IS NOT NULL

-- name: schedule.in_group
SELECT name FROM tockwork_schedules WHERE group_name = :name AND NOT deleted

-- name: node.register
INSERT INTO tockwork_nodes (id, epoch, name, started_at, renewed_at, types, tags, declarations)
VALUES (:node, :known, :name, :now, :now, :types, :tags, :declarations) {insert.unless_taken};
UPDATE tockwork_nodes
SET epoch = CASE WHEN epoch > :known THEN epoch ELSE :known END + 1, renewed_at = :now, held = NULL, on_trial = NULL,
    types = :types
WHERE id = :node;
SELECT epoch FROM tockwork_nodes WHERE id = :node

-- name: node.renew
-- Returns a row for each cancelled job, and at least one. A renewal that was given up on may still be written late.
UPDATE tockwork_nodes {by.primary_key}
SET renewed_at = CASE WHEN renewed_at BETWEEN :now AND :now + 60000000 THEN renewed_at ELSE :now END,
    held = NULL, on_trial = NULL
WHERE id = :node;
SELECT n.epoch, :now AS now, j.id AS cancelled,
       (SELECT min(renewed_at) FROM tockwork_nodes WHERE id <> :node) AS oldest_peer,
       (SELECT min(renewed_at) FROM tockwork_nodes WHERE id <> :node AND renewed_at + 5000000 > :now) AS oldest_live_peer,
       (SELECT sum(id % 1000000007) FROM tockwork_nodes) AS membership
FROM tockwork_nodes n LEFT JOIN tockwork_jobs j {by.queue} ON j.owner = n.id AND j.cancelled
WHERE n.id = :node

-- name: by.epoch

-- name: lock.epoch
-- Holds off a change of the node's epoch until the transaction ends.

-- name: node.epoch
SELECT :now AS now FROM tockwork_nodes {by.epoch} WHERE id = :node AND epoch = :epoch {lock.epoch}

-- name: node.raise_epochs
UPDATE tockwork_nodes SET epoch = epoch + 1

-- name: node.silent
SELECT id FROM tockwork_nodes WHERE renewed_at <= :now - :silence

-- name: node.lock_silent
SELECT id, name, renewed_at, held, on_trial FROM tockwork_nodes {by.epoch}
WHERE id = :id AND renewed_at <= :now - :silence {lock}

-- name: node.jobs
SELECT {job.columns} FROM tockwork_jobs {by.queue} WHERE owner = :node

-- name: node.mark_reclaimed
UPDATE tockwork_nodes SET epoch = epoch + 1, held = :held, on_trial = :on_trial WHERE id = :node

-- name: node.delete
DELETE FROM tockwork_nodes WHERE id = :node

-- name: node.declarations
SELECT declarations FROM tockwork_nodes WHERE renewed_at > :now - :within

-- name: setting.get
SELECT name, value FROM tockwork_settings {by.primary_key} WHERE name IN (<<:name, ...>>) {lock}

-- name: setting.insert
INSERT INTO tockwork_settings (name, parent, value) VALUES (:name, :parent, :value)
ON CONFLICT (name) DO NOTHING RETURNING name

-- name: setting.put
INSERT INTO tockwork_settings (name, parent, value) VALUES (:name, :parent, :value)
ON CONFLICT (name) DO UPDATE SET parent = excluded.parent, value = excluded.value

-- name: setting.page
SELECT name, parent, value FROM tockwork_settings WHERE name >= :from AND name <> :after AND name < :before
ORDER BY name LIMIT :most

-- name: setting.children
<<SELECT name, parent, value FROM tockwork_settings WHERE parent = :name LIMIT :most UNION ALL ...>>

-- name: setting.delete
DELETE FROM tockwork_settings WHERE name = :name

-- name: census.next_ready_type
SELECT type FROM {queue.jobs} AND type >= :name ORDER BY /*H2 owner, state, */ type LIMIT 1

-- name: census.next_failed_type
SELECT type FROM tockwork_jobs {by.state} WHERE state = 'failed' AND type >= :name
ORDER BY /*H2 state, */ type LIMIT 1

-- name: census.claimed
owner IN (SELECT id FROM tockwork_nodes)

-- name: census.running
-- A job that was claimed ahead starts when it is due.
SELECT type, count(*) AS jobs, min(CASE WHEN claimed_at > due_at THEN claimed_at ELSE due_at END) AS since
FROM tockwork_jobs {by.queue} WHERE {census.claimed} AND due_at <= :asked_at GROUP BY type

-- name: census.waiting
SELECT type, count(*) AS jobs, min(due_at) AS since
FROM (SELECT type, due_at FROM tockwork_jobs WHERE state = 'waiting' ORDER BY exclusion LIMIT :most) waiter
GROUP BY type

-- name: census.due_in_queue
SELECT count(*) AS jobs FROM (
    SELECT 1 AS one FROM {queue.jobs} AND type = :type AND tag = :tag AND priority = :priority AND due_at <= :asked_at
    LIMIT :most) counted

-- name: census.failed
SELECT :name AS type, count(*) AS jobs, 0 AS since
FROM (SELECT 1 AS one FROM tockwork_jobs {by.state} WHERE state = 'failed' AND type = :name LIMIT :most) counted

-- name: census.handled
SELECT DISTINCT types FROM tockwork_nodes WHERE renewed_at > :now - :within
