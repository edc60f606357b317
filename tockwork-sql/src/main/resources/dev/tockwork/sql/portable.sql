-- The portable path. A database's own file, beside this one, replaces the statements that it names.
--
-- :now is the database's time. {name} stands for the text of that name. A statement that is given rows runs once for
-- each, unless it is marked (bulk): then it runs once, and each of the rows' parameters is an array.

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
SELECT {job.columns} FROM tockwork_jobs WHERE id = :id {lock}

-- name: job.holding
SELECT {job.columns} FROM tockwork_jobs WHERE type = :type AND key = :key AND state <> 'failed' {lock}

-- name: job.exclusion_holders
SELECT exclusion, slot, id FROM tockwork_jobs WHERE exclusion = :name AND holds_exclusion

-- name: job.claimed_of_type
SELECT id FROM tockwork_jobs WHERE {census.claimed} AND type = :name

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

-- name: job.waiters
SELECT id, type, tag, priority, due_at FROM tockwork_jobs WHERE exclusion = :name AND state = 'waiting'
ORDER BY priority DESC, due_at, id LIMIT :most {lock}

-- name: job.make_ready
UPDATE tockwork_jobs SET state = 'ready' WHERE id = :id

-- name: job.stranded_exclusions
-- Hops from one exclusion to the next, and so reads one waiter of each.
WITH RECURSIVE wanted (name) AS (
    SELECT min(exclusion) FROM tockwork_jobs WHERE state = 'waiting'
    UNION ALL
    SELECT (SELECT min(exclusion) FROM tockwork_jobs WHERE state = 'waiting' AND exclusion > wanted.name)
    FROM wanted WHERE name IS NOT NULL
)
SELECT name FROM wanted
WHERE name IS NOT NULL
  AND (SELECT id FROM tockwork_jobs WHERE exclusion = wanted.name AND holds_exclusion LIMIT 1) IS NULL
LIMIT 1000

-- name: job.first_waiters
SELECT min(id) AS id FROM tockwork_jobs WHERE exclusion = :name AND state = 'waiting' GROUP BY type

-- name: queue.hops
-- The first unclaimed job of each tag and priority of a type, found by hopping from one to the next.
WITH RECURSIVE head (id) AS (
    SELECT (SELECT id FROM tockwork_jobs WHERE state = 'ready' AND type = :name AND owner IS NULL
            ORDER BY tag, priority, due_at, id LIMIT 1)
    UNION ALL
    SELECT (SELECT id FROM tockwork_jobs
            WHERE state = 'ready' AND type = :name AND owner IS NULL AND (tag, priority) >= (j.tag, j.priority + 1)
            ORDER BY tag, priority, due_at, id LIMIT 1)
    FROM head JOIN tockwork_jobs j ON j.id = head.id
)

-- name: queue.heads
{queue.hops}
SELECT j.type, j.tag, j.priority, j.due_at, j.id, :now AS now FROM head LEFT JOIN tockwork_jobs j ON j.id = head.id

-- name: queue.candidates
SELECT type, id, {payload.bytes} AS bytes FROM tockwork_jobs
WHERE state = 'ready' AND type = :type AND tag = :tag AND priority = :priority AND owner IS NULL
  AND (due_at, id) >= (:from_due_at, :from_id) AND due_at <= :asked_at + :ahead
ORDER BY due_at, id LIMIT :most {lock}

-- name: queue.take
UPDATE tockwork_jobs
SET owner = :node, token = token + 1, claimed_at = :now, lease = :lease, at_most_once = :at_most_once
WHERE id = :id AND owner IS NULL
RETURNING type, id, '' AS place, token, due_at, key, payload, failures, context, exclusion, suspicion, schedule, firing,
          expires_at

-- name: queue.later
SELECT type, due_at FROM tockwork_jobs
WHERE state = 'ready' AND type = :type AND tag = :tag AND priority = :priority AND owner IS NULL
  AND due_at > :asked_at + :ahead
ORDER BY due_at LIMIT 1

-- name: edge.insert
INSERT INTO tockwork_edges ({edge.columns}) VALUES (:parent, :state, :child, :cancels, :name, :result)

-- name: edge.delete
DELETE FROM tockwork_edges WHERE parent = :parent AND state = :state AND child = :child

-- name: edge.open
SELECT {edge.columns} FROM tockwork_edges WHERE parent = :parent AND state = 'open' AND (cancels OR NOT :cancels)
ORDER BY child LIMIT :most

-- name: edge.unmet
SELECT child FROM tockwork_edges WHERE child = :id AND state = 'open' LIMIT 1

-- name: edge.met
SELECT {edge.columns} FROM tockwork_edges WHERE child = :id AND state = 'met' ORDER BY parent

-- name: edge.forget
DELETE FROM tockwork_edges WHERE child = :id AND state = 'met'

-- name: edge.notices
SELECT {edge.columns} FROM tockwork_edges WHERE child = 0 ORDER BY state, parent LIMIT :most {lock}

-- name: run.append
INSERT INTO tockwork_runs ({run.columns})
VALUES (:job_id, :type, :key, :attempt, :result, :node, :due_at, :started_at, :ended_at, :detail, :schedule,
        :scheduled_at)

-- name: run.of_job
-- Sorting on an expression keeps the planner from walking the whole history in the order of its key.
SELECT {run.columns} FROM tockwork_runs WHERE job_id = :id ORDER BY id + 0 DESC LIMIT :most

-- name: run.of_schedule
SELECT {run.columns} FROM tockwork_runs WHERE schedule = :name ORDER BY id DESC LIMIT :most

-- name: run.prune
DELETE FROM tockwork_runs WHERE id IN (
    SELECT id FROM (SELECT id, ended_at FROM tockwork_runs WHERE id > :after ORDER BY id LIMIT :most) oldest
    WHERE ended_at < :now - :age OR id <= (SELECT max(id) FROM tockwork_runs) - :entries)
RETURNING id

-- name: schedule.reserve
INSERT INTO tockwork_schedules (name, deleted) VALUES (:name, TRUE) ON CONFLICT (name) DO NOTHING

-- name: schedule.get
SELECT {schedule.columns} FROM tockwork_schedules WHERE name = :name {lock}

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
INSERT INTO tockwork_nodes AS n (id, epoch, name, started_at, renewed_at, types, tags, declarations)
VALUES (:node, :known + 1, :name, :now, :now, :types, :tags, :declarations)
ON CONFLICT (id) DO UPDATE
SET epoch = CASE WHEN n.epoch > :known THEN n.epoch ELSE :known END + 1, renewed_at = :now, held = NULL, on_trial = NULL
RETURNING epoch

-- name: node.epoch
SELECT epoch FROM tockwork_nodes WHERE id = :node

-- name: node.raise_epochs
UPDATE tockwork_nodes SET epoch = epoch + 1

-- name: node.silent
SELECT id, name, renewed_at, held, on_trial FROM tockwork_nodes WHERE renewed_at <= :now - :silence {lock}

-- name: node.jobs
SELECT {job.columns} FROM tockwork_jobs WHERE owner = :node

-- name: node.mark_reclaimed
UPDATE tockwork_nodes SET epoch = epoch + 1, held = :held, on_trial = :on_trial WHERE id = :node

-- name: node.delete
DELETE FROM tockwork_nodes WHERE id = :node

-- name: node.declarations
SELECT declarations FROM tockwork_nodes WHERE renewed_at > :now - :within

-- name: setting.get
SELECT name, value FROM tockwork_settings WHERE name = :name {lock}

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
SELECT name, parent, value FROM tockwork_settings WHERE parent = :name LIMIT :most

-- name: setting.delete
DELETE FROM tockwork_settings WHERE name = :name

-- name: census.types
-- Hops from one type to the next.
WITH RECURSIVE ready (type, place) AS (
    SELECT (SELECT type FROM tockwork_jobs WHERE state = 'ready' ORDER BY type LIMIT 1), 1
    UNION ALL
    SELECT (SELECT type FROM tockwork_jobs WHERE state = 'ready' AND type > ready.type ORDER BY type LIMIT 1), place + 1
    FROM ready WHERE type IS NOT NULL AND place < :most
), failed (type, place) AS (
    SELECT (SELECT type FROM tockwork_jobs WHERE state = 'failed' ORDER BY type LIMIT 1), 1
    UNION ALL
    SELECT (SELECT type FROM tockwork_jobs WHERE state = 'failed' AND type > failed.type ORDER BY type LIMIT 1), place + 1
    FROM failed WHERE type IS NOT NULL AND place < :most
)
SELECT type FROM ready WHERE type IS NOT NULL UNION ALL SELECT type FROM failed WHERE type IS NOT NULL

-- name: census.claimed
owner IN (SELECT id FROM tockwork_nodes)

-- name: census.running
-- A job that was claimed ahead starts when it is due.
SELECT type, count(*) AS jobs, min(CASE WHEN claimed_at > due_at THEN claimed_at ELSE due_at END) AS since
FROM tockwork_jobs WHERE {census.claimed} AND due_at <= :asked_at GROUP BY type

-- name: census.waiting
SELECT type, count(*) AS jobs, min(due_at) AS since
FROM (SELECT type, due_at FROM tockwork_jobs WHERE state = 'waiting' ORDER BY exclusion LIMIT :most) waiter
GROUP BY type

-- name: census.due
-- Reads no job that is yet to be due, but for the heads.
{queue.hops}
SELECT :name AS type,
       (SELECT count(*) FROM (
            SELECT 1 FROM head CROSS JOIN tockwork_jobs h CROSS JOIN tockwork_jobs j
            WHERE h.id = head.id AND j.state = 'ready' AND j.type = :name AND j.tag = h.tag AND j.priority = h.priority
              AND j.due_at <= :asked_at AND j.owner IS NULL
            LIMIT :most) counted) AS jobs,
       (SELECT min((SELECT due_at FROM tockwork_jobs WHERE id = head.id)) FROM head) AS since

-- name: census.failed
SELECT :name AS type, count(*) AS jobs, 0 AS since
FROM (SELECT 1 FROM tockwork_jobs WHERE state = 'failed' AND type = :name LIMIT :most) counted

-- name: census.handled
SELECT DISTINCT types FROM tockwork_nodes WHERE renewed_at > :now - :within
