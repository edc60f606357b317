-- For MySQL, MariaDB and H2, which have generated columns in place of partial indexes. See portable.sql.
--
-- Plans must not depend on statistics, so a statement names its index. No comparison of whole rows is served from one.

-- name: lock.skip
FOR UPDATE SKIP LOCKED

-- name: by.queue
{index.hint} (tockwork_jobs_queue)

-- name: by.line
{index.hint} (tockwork_jobs_line)

-- name: by.state
{index.hint} (tockwork_jobs_state)

-- name: queue.from_position
/*H2 due_at >= :from_due_at AND */ (due_at > :from_due_at OR due_at = :from_due_at AND id >= :from_id)

-- name: line.locking_order
ORDER BY waits_rank, waits_since, id

-- name: line.failed
-- The failed jobs, in the order of their ids.
state = 'failed' AND waits_for = '' AND waits_rank = 0 AND waits_since = 0

-- name: job.holders
-- The jobs that hold an exclusion, and the column with its name.
tockwork_jobs WHERE held_exclusion

-- name: job.exclusion_holders
SELECT exclusion, slot, id FROM {job.holders} IN (<<:name, ...>>)

-- name: job.failed
SELECT {job.columns}, payload FROM tockwork_jobs {by.line} WHERE {line.failed} AND id > :after
ORDER BY /*H2 state, waits_for, waits_rank, waits_since, */ id LIMIT :most

-- name: job.waiters
<<SELECT {job.columns} FROM tockwork_jobs {by.line} WHERE state = 'waiting' AND waits_for = :name
  {line.locking_order} LIMIT :most {lock} UNION ALL ...>>

-- name: job.stranded_exclusions
SELECT name FROM (SELECT DISTINCT waits_for AS name FROM tockwork_jobs {by.line}
                  WHERE state = 'waiting' AND waits_for > :after) wanted
WHERE (SELECT 1 FROM {job.holders} = wanted.name LIMIT 1) IS NULL
ORDER BY name LIMIT :most

-- name: job.first_waiters
SELECT min(id) AS id FROM tockwork_jobs {by.line} WHERE state = 'waiting' AND waits_for IN (<<:name, ...>>)
GROUP BY waits_for, type, tag

-- name: edge.met
SELECT {edge.columns} FROM tockwork_edges {index.hint} (tockwork_edges_child)
WHERE child IN (<<:id, ...>>) AND state = 'met' ORDER BY parent

-- name: edge.notices
SELECT {edge.columns} FROM tockwork_edges {index.hint} (tockwork_edges_child) WHERE child = 0
ORDER BY /*H2 child, */ state, parent LIMIT :most {lock}

-- name: run.of_schedule
SELECT {run.columns} FROM tockwork_runs {index.hint} (tockwork_runs_schedule) WHERE schedule = :name
ORDER BY id DESC LIMIT :most

-- name: page.runs_of_schedule
SELECT id, {run.columns} FROM tockwork_runs {index.hint} (tockwork_runs_schedule)
WHERE schedule = :name AND id < :id ORDER BY id DESC LIMIT :most

-- name: census.claimed
owner IS NOT NULL

-- name: census.waiting
SELECT type, count(*) AS jobs, min(due_at) AS since
FROM (SELECT type, due_at FROM tockwork_jobs {by.line} WHERE state = 'waiting' LIMIT :most) waiter
GROUP BY type

-- name: page.failed_jobs
SELECT {page.job_columns} FROM tockwork_jobs j {by.line} WHERE {line.failed} AND id < :id
ORDER BY id DESC LIMIT :most

-- name: page.after_in_queue
(tag > :tag
 OR tag = :tag AND priority > :priority
 OR tag = :tag AND priority = :priority AND due_at > :due_at
 OR tag = :tag AND priority = :priority AND due_at = :due_at AND id > :id)

-- name: page.ready_jobs
(SELECT {page.job_columns} FROM tockwork_jobs j {by.queue}
 WHERE owner IS NULL AND state = 'ready' AND type = :type AND {page.after_in_queue}
 ORDER BY tag, priority, due_at, id LIMIT :most)
UNION ALL
(SELECT {page.job_columns} FROM tockwork_jobs j {by.queue}
 WHERE owner IS NOT NULL AND type = :type AND {page.after_in_queue} ORDER BY tag, priority, due_at, id LIMIT :most)
ORDER BY tag, priority, due_at, id LIMIT :most

-- name: page.parked_jobs
SELECT {page.job_columns} FROM tockwork_jobs j {by.state}
WHERE state = :state AND (type < :type OR type = :type AND id < :id) ORDER BY type DESC, id DESC LIMIT :most

-- name: page.first_parked_jobs
SELECT {page.job_columns} FROM tockwork_jobs j {by.state} WHERE state = :state ORDER BY type DESC, id DESC LIMIT :most

-- name: page.parked_jobs_of_type
SELECT {page.job_columns} FROM tockwork_jobs j {by.state} WHERE state = :state AND type = :type AND id < :id
ORDER BY id DESC LIMIT :most

-- name: page.failed_jobs_of_key
-- No index has the keys of failed jobs, so the engine picks them out.
SELECT {page.job_columns} FROM tockwork_jobs j {by.state} WHERE state = 'failed' AND type = :type AND id < :id
ORDER BY id DESC LIMIT :most

-- name: page.parents
SELECT {edge.columns} FROM tockwork_edges {index.hint} (tockwork_edges_child)
WHERE child = :job AND state = :state AND parent > :id ORDER BY /*H2 child, state, */ parent LIMIT :most

-- name: page.dependants
SELECT {edge.columns} FROM tockwork_edges {by.primary_key}
WHERE parent = :job AND state = 'open' AND child > :id ORDER BY /*H2 parent, state, */ child LIMIT :most

-- name: page.jobs_of_schedule
SELECT {page.job_columns} FROM tockwork_jobs j {index.hint} (tockwork_jobs_schedule)
WHERE schedule = :schedule AND id < :id ORDER BY id DESC LIMIT :most

-- name: page.troubled_runs
SELECT id, {run.columns} FROM tockwork_runs {index.hint} (tockwork_runs_troubled) WHERE troubled = TRUE AND id < :id
ORDER BY id DESC LIMIT :most
