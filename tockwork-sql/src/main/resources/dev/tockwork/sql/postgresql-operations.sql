-- See operations.sql. Equalities are written as ranges, which only the intended index can serve in order.

-- name: page.jobs_by_id (bulk)
SELECT {page.job_columns} FROM tockwork_jobs j WHERE id = ANY (:id::bigint[])

-- name: page.parked_jobs_of_type
SELECT {page.job_columns} FROM tockwork_jobs j
WHERE state <> 'ready' AND state = :state AND (type, id) < (:type, :id) AND type >= :type
ORDER BY type DESC, id DESC LIMIT :most

-- name: page.jobs_of_schedule
SELECT {page.job_columns} FROM tockwork_jobs j WHERE (schedule, id) < (:schedule, :id) AND schedule >= :schedule
ORDER BY schedule DESC, id DESC LIMIT :most

-- name: page.runs_of_schedule
SELECT id, {run.columns} FROM tockwork_runs WHERE (schedule, id) < (:name, :id) AND schedule >= :name
ORDER BY schedule DESC, id DESC LIMIT :most

-- name: page.run_sample
SELECT r.* FROM generate_series(0, 999) n, LATERAL (
    SELECT result, due_at, started_at, ended_at FROM tockwork_runs WHERE id = n * :stride + :id LIMIT 1) r

-- name: page.parents
SELECT {edge.columns} FROM tockwork_edges
WHERE (child, state, parent) > (:job, :state, :id) AND (child, state) <= (:job, :state)
ORDER BY child, state, parent LIMIT :most

-- name: page.dependants
SELECT {edge.columns} FROM tockwork_edges
WHERE (parent, state, child) > (:job, 'open', :id) AND (parent, state) <= (:job, 'open')
ORDER BY parent, state, child LIMIT :most
