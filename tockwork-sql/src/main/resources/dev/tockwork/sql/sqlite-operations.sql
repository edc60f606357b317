-- See operations.sql. A comparison of rows does not seek as far as the id, so the ties are read separately.

-- name: page.ready_jobs
SELECT * FROM (SELECT {page.job_columns} FROM tockwork_jobs j
               WHERE state = 'ready' AND type = :type AND tag = :tag AND priority = :priority AND due_at = :due_at
                 AND id > :id
               ORDER BY id LIMIT :most)
UNION ALL
SELECT * FROM (SELECT {page.job_columns} FROM tockwork_jobs j
               WHERE state = 'ready' AND type = :type AND (tag, priority, due_at) >= (:tag, :priority, :due_at + 1)
               ORDER BY tag, priority, due_at, id LIMIT :most)
ORDER BY tag, priority, due_at, id LIMIT :most

-- name: page.parked_jobs
SELECT * FROM (SELECT {page.job_columns} FROM tockwork_jobs j
               WHERE state <> 'ready' AND state = :state AND type = :type AND id < :id ORDER BY id DESC LIMIT :most)
UNION ALL
SELECT * FROM (SELECT {page.job_columns} FROM tockwork_jobs j
               WHERE state <> 'ready' AND state = :state AND type < :type ORDER BY type DESC, id DESC LIMIT :most)
ORDER BY type DESC, id DESC LIMIT :most
