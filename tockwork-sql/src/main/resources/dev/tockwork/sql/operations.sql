-- What the operations API reads, in portable.sql's format. A database's own file, beside this one, replaces
-- the statements that it names.
--
-- Each statement walks one index from a position, and stops after :most rows. The engine filters what it returns, so a
-- database without a suitable index may return more kinds of rows than were asked for, but must not search for them.

-- name: page.job_columns
id, type, key, state, priority, tag, created_at, due_at, expires_at, exclusion, failures, schedule, owner, claimed_at,
progress, cancelled, managed, substr(payload, 1, 1000) AS payload_start, substr(error, 1, 1000) AS error_start,
(SELECT n.name FROM tockwork_nodes n WHERE n.id = j.owner) AS node

-- name: page.jobs_by_id
SELECT {page.job_columns} FROM tockwork_jobs j WHERE id IN (<<:id, ...>>)

-- name: page.jobs
SELECT {page.job_columns} FROM tockwork_jobs j WHERE id < :id ORDER BY id DESC LIMIT :most

-- name: page.failed_jobs
SELECT {page.job_columns} FROM tockwork_jobs j WHERE state = 'failed' AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.claimed_jobs
-- The expressions keep the planner from walking the whole table in the order of its key.
SELECT {page.job_columns} FROM tockwork_jobs j {by.queue} WHERE {census.claimed} AND id + 0 < :id ORDER BY id + 0 DESC LIMIT :most

-- name: page.after_in_queue
(tag, priority, due_at, id) > (:tag, :priority, :due_at, :id)

-- name: page.ready_jobs
SELECT {page.job_columns} FROM tockwork_jobs j WHERE state = 'ready' AND type = :type AND {page.after_in_queue}
ORDER BY tag, priority, due_at, id LIMIT :most

-- name: page.parked_jobs
SELECT {page.job_columns} FROM tockwork_jobs j
WHERE state <> 'ready' AND state = :state AND (type, id) < (:type, :id) ORDER BY type DESC, id DESC LIMIT :most

-- name: page.first_parked_jobs
SELECT {page.job_columns} FROM tockwork_jobs j
WHERE state <> 'ready' AND state = :state ORDER BY type DESC, id DESC LIMIT :most

-- name: page.parked_jobs_of_type
SELECT {page.job_columns} FROM tockwork_jobs j
WHERE state <> 'ready' AND state = :state AND type = :type AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.failed_jobs_of_key
SELECT {page.job_columns} FROM tockwork_jobs j WHERE state = 'failed' AND type = :type AND key = :key AND id + 0 < :id
ORDER BY id + 0 DESC LIMIT :most

-- name: page.jobs_of_schedule
SELECT {page.job_columns} FROM tockwork_jobs j WHERE schedule = :schedule AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.runs
SELECT id, {run.columns} FROM tockwork_runs WHERE id < :id ORDER BY id DESC LIMIT :most

-- name: page.troubled_runs
SELECT id, {run.columns} FROM tockwork_runs WHERE result <> 'done' AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.runs_of_job
SELECT id, {run.columns} FROM tockwork_runs WHERE job_id = :job AND id + 0 < :id ORDER BY id + 0 DESC LIMIT :most

-- name: page.runs_of_schedule
SELECT id, {run.columns} FROM tockwork_runs WHERE schedule = :name AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.run_ids
SELECT (SELECT min(id) FROM tockwork_runs) AS oldest, (SELECT max(id) FROM tockwork_runs) AS newest

-- name: page.run_times
SELECT result, due_at, started_at, ended_at FROM tockwork_runs WHERE id >= :id ORDER BY id LIMIT :most

-- name: page.digits
SELECT 0 AS n UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3 UNION ALL SELECT 4 UNION ALL SELECT 5
UNION ALL SELECT 6 UNION ALL SELECT 7 UNION ALL SELECT 8 UNION ALL SELECT 9

-- name: page.run_sample
SELECT result, due_at, started_at, ended_at
FROM ({page.digits}) a CROSS JOIN ({page.digits}) b CROSS JOIN ({page.digits}) c CROSS JOIN tockwork_runs r
WHERE r.id = (a.n * 100 + b.n * 10 + c.n) * :stride + :id

-- name: page.parents
SELECT {edge.columns} FROM tockwork_edges WHERE child = :job AND state = :state AND parent > :id
ORDER BY parent LIMIT :most

-- name: page.dependants
SELECT {edge.columns} FROM tockwork_edges WHERE parent = :job AND state = 'open' AND child > :id
ORDER BY child LIMIT :most

-- name: page.schedule
SELECT {schedule.columns}, payload FROM tockwork_schedules WHERE name = :name AND NOT deleted

-- name: page.nodes
SELECT id, name, started_at, renewed_at, types, tags FROM tockwork_nodes WHERE id > :id ORDER BY id LIMIT :most

-- name: page.claims_by_node
SELECT owner, count(*) AS jobs FROM tockwork_jobs {by.queue} WHERE {census.claimed} GROUP BY owner
