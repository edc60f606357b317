-- The tuned path: a statement for each batch. See portable.sql.
--
-- Plans must not depend on statistics, since the tables go from empty to millions of rows in seconds. So the settings
-- below leave only index scans and nested loops. An array is joined to a table through LATERAL, or through BETWEEN
-- in place of =, either of which leaves the planner one order of joining.

-- name: now
(date_part('epoch', statement_timestamp()) * 1000000)::bigint

-- name: reply.now
(date_part('epoch', clock_timestamp()) * 1000000)::bigint

-- name: lock.wait
FOR UPDATE

-- name: lock.skip
FOR UPDATE SKIP LOCKED

-- name: transaction.isolation
SET TRANSACTION ISOLATION LEVEL READ COMMITTED

-- name: transaction.open
-- All end with the transaction. The last two free the locks of a node that freezes in it.
SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
       set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true),
       set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true),
       set_config('statement_timeout', '{millis}', true),
       set_config('idle_in_transaction_session_timeout', '4000', true), set_config('tcp_user_timeout', '4000', true)

-- name: transaction.open_to_wait
-- A lock's timeout comes first, since a statement's is taken for a broken connection.
{transaction.open},
       set_config('lock_timeout', '{millis}', true), set_config('statement_timeout', (2 * {millis})::text, true)

-- name: transaction.open_for_handler
-- The second ends a statement whose connection has gone, and so frees its locks. Interrupting a virtual thread closes
-- the socket before a cancel can be sent, and a killed node sends none. Not every system has it, and others refuse it.
-- The third fails on a connection that has become read-only, before the handler can.
SET LOCAL idle_in_transaction_session_timeout = {millis};
SELECT set_config('client_connection_check_interval', '1000', true) WHERE version() LIKE '%linux%';
SELECT FROM tockwork_settings WHERE FALSE FOR KEY SHARE

-- name: schema.lock
SELECT pg_advisory_xact_lock(hashtext('tockwork schema'))

-- name: schema.exists
SELECT tablename AS name FROM pg_tables
WHERE tablename = :table AND (schemaname = :schema OR (:schema = '' AND schemaname = ANY (current_schemas(false))))

-- name: schema.namespace_exists
SELECT nspname AS name FROM pg_namespace WHERE nspname = :schema

-- name: session.id
SELECT pg_backend_pid()::bigint AS id

-- name: hint.send (bulk)
SELECT count(pg_notify(:channel, hint)) AS sent FROM unnest(:name::text[]) hint

-- name: job.rows
INSERT INTO tockwork_jobs
    (type, key, priority, due_at, payload, context, exclusion, schedule, firing, expires_at, created_at, tag, state,
     linked, managed)
SELECT type, key, coalesce(priority, 0), coalesce(due_at, (SELECT :now) + coalesce(delay, 0)),
       coalesce(payload, (SELECT s.payload FROM tockwork_schedules s WHERE s.name = r.schedule)),
       context, exclusion, schedule, firing, expires_at, (SELECT :now), coalesce(tag, ''), coalesce(state, 'ready'),
       linked IS TRUE, managed IS TRUE
FROM (SELECT unnest(:type::text[]) AS type, unnest(:key::text[]) AS key, unnest(:priority::bigint[]) AS priority,
             unnest(:due_at::bigint[]) AS due_at, unnest(:delay::bigint[]) AS delay,
             unnest(:payload::text[]) AS payload, unnest(:context::text[]) AS context,
             unnest(:exclusion::text[]) AS exclusion, unnest(:schedule::text[]) AS schedule,
             unnest(:firing::text[]) AS firing, unnest(:expires_at::bigint[]) AS expires_at,
             unnest(:tag::text[]) AS tag, unnest(:state::text[]) AS state, unnest(:linked::boolean[]) AS linked,
             unnest(:managed::boolean[]) AS managed) r

-- name: job.unless_taken
ON CONFLICT (type, key) WHERE key IS NOT NULL AND state <> 'failed' DO NOTHING

-- name: job.insert (bulk)
{job.rows}
{job.unless_taken}
RETURNING id, type, key, due_at

-- name: job.insert_without_waiting (bulk)
{job.rows}
WHERE (SELECT set_config('lock_timeout', '20', true)) IS NOT NULL
{job.unless_taken}
RETURNING id, type, key, due_at

-- name: job.insert_all (bulk)
{job.rows}
RETURNING id, due_at

-- name: job.insert_one
INSERT INTO tockwork_jobs (type, key, priority, due_at, payload, context, exclusion, created_at, tag, expires_at)
VALUES (:type, :key, :priority, coalesce(:due_at, :now + :delay), :payload, :context, :exclusion, :now, :tag,
        :expires_at)
{job.unless_taken}
RETURNING id, due_at,
    CASE WHEN :hint_head <> '' THEN pg_notify(:channel, :hint_head || due_at || ' ' || type)::text END AS hinted

-- name: job.get (bulk)
SELECT {job.columns} FROM tockwork_jobs WHERE id = ANY (:id::bigint[]) ORDER BY id {lock}

-- name: job.holding (bulk)
SELECT j.* FROM unnest(:type::text[], :key::text[]) AS r (type, key),
LATERAL (SELECT {job.columns} FROM tockwork_jobs
         WHERE type = r.type AND key = r.key AND state <> 'failed' LIMIT 1 {lock}) j

-- name: job.exclusion_holders (bulk)
SELECT exclusion, slot, id FROM tockwork_jobs WHERE exclusion = ANY (:name::text[]) AND holds_exclusion

-- name: job.update (bulk)
UPDATE tockwork_jobs j
SET state = r.state, priority = r.priority, due_at = r.due_at, payload = coalesce(r.payload, j.payload),
    exclusion = r.exclusion, holds_exclusion = r.holds_exclusion, owner = r.owner, failures = r.failures,
    error = r.error, suspicion = r.suspicion, cancelled = r.cancelled, follow_up = r.follow_up, schedule = r.schedule,
    firing = r.firing, expires_at = r.expires_at, context = r.context, tag = r.tag, slot = r.slot,
    linked = r.linked, progress = r.progress
FROM (SELECT unnest(:id::bigint[]) AS id, unnest(:state::text[]) AS state, unnest(:priority::bigint[]) AS priority,
             unnest(:due_at::bigint[]) AS due_at, unnest(:payload::text[]) AS payload,
             unnest(:exclusion::text[]) AS exclusion, unnest(:holds_exclusion::boolean[]) AS holds_exclusion,
             unnest(:owner::bigint[]) AS owner, unnest(:failures::bigint[]) AS failures,
             unnest(:error::text[]) AS error, unnest(:suspicion::text[]) AS suspicion,
             unnest(:cancelled::boolean[]) AS cancelled, unnest(:follow_up::text[]) AS follow_up,
             unnest(:schedule::text[]) AS schedule, unnest(:firing::text[]) AS firing,
             unnest(:expires_at::bigint[]) AS expires_at, unnest(:context::text[]) AS context,
             unnest(:tag::text[]) AS tag, unnest(:slot::bigint[]) AS slot, unnest(:linked::boolean[]) AS linked,
             unnest(:progress::text[]) AS progress) r
WHERE j.id BETWEEN r.id AND r.id

-- name: job.delete (bulk)
DELETE FROM tockwork_jobs WHERE id = ANY (:id::bigint[])

-- name: job.complete (bulk)
-- Returns the jobs that it left: moved or not ours, locked by another transaction, or with more to do than being
-- deleted. It goes straight to where the claim left each row. The ids are sorted, so that width_bucket finds a row's
-- place in the arrays by binary search, with no join for the planner to get wrong.
WITH done AS MATERIALIZED (
    SELECT :id::bigint[] AS ids, :token::bigint[] AS tokens, :started_at::bigint[] AS starts, :ended_at::bigint[] AS ends
), gone AS (
    DELETE FROM tockwork_jobs WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tockwork_jobs
        WHERE ctid = ANY (:place::text[]::tid[]) AND owner = :node
          AND id = (SELECT ids FROM done)[width_bucket(id, (SELECT ids FROM done))]
          AND token = (SELECT tokens FROM done)[width_bucket(id, (SELECT ids FROM done))]
          AND follow_up IS NULL AND exclusion IS NULL AND schedule IS NULL AND NOT linked
        FOR UPDATE SKIP LOCKED))
    RETURNING id, type, key, failures, due_at, width_bucket(id, (SELECT ids FROM done)) AS n
), recorded AS (
    INSERT INTO tockwork_runs (job_id, type, key, attempt, result, node, due_at, started_at, ended_at)
    SELECT id, type, key, failures + 1, 'done', :node_name, due_at, (SELECT starts FROM done)[n], (SELECT ends FROM done)[n]
    FROM gone WHERE :record
)
SELECT id FROM unnest((SELECT ids FROM done)) id
WHERE (SELECT count(*) FROM gone) < (SELECT cardinality(ids) FROM done) AND id NOT IN (SELECT id FROM gone)

-- name: job.promote (bulk)
UPDATE tockwork_jobs j SET state = 'ready'
FROM unnest(:name::text[], :most::bigint[]) AS r (name, most), LATERAL (
    SELECT ctid FROM tockwork_jobs WHERE exclusion = r.name AND state = 'waiting'
    ORDER BY priority DESC, due_at, id LIMIT r.most FOR UPDATE SKIP LOCKED) waiter
WHERE j.ctid = waiter.ctid
RETURNING j.exclusion, j.managed, j.type, j.tag, j.priority, j.due_at

-- name: queue.hops
WITH RECURSIVE head AS (
    SELECT j.* FROM unnest(:name::text[]) AS handled (type), LATERAL (
        SELECT type, tag, priority, due_at, id FROM tockwork_jobs
        WHERE state = 'ready' AND type = handled.type AND owner IS NULL
        ORDER BY tag, priority, due_at, id LIMIT 1) j
    UNION ALL
    SELECT j.* FROM head, LATERAL (
        SELECT type, tag, priority, due_at, id FROM tockwork_jobs
        WHERE state = 'ready' AND type = head.type AND (tag, priority) > (head.tag, head.priority) AND owner IS NULL
        ORDER BY tag, priority, due_at, id LIMIT 1) j
)

-- name: queue.heads (bulk)
-- The last row only tells the time.
{queue.hops}
SELECT *, NULL::bigint AS now FROM head
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL, {reply.now}

-- name: queue.claim (bulk)
-- Returns the jobs; then, without an id, when each type's next job is due; then, without a type, the time and whether
-- jobs were left for their size. That last row is missing if the node's epoch has changed.
WITH node AS MATERIALIZED (
    SELECT :now AS now FROM tockwork_nodes WHERE id = :node AND epoch = :epoch FOR KEY SHARE
), part AS MATERIALIZED (
    SELECT r.*, node.now + r.ahead AS until
    FROM node, unnest(:type::text[], :tag::text[], :priority::bigint[], :from_due_at::bigint[], :from_id::bigint[],
                      :most::bigint[], :ahead::bigint[], :lease::bigint[], :at_most_once::boolean[])
               AS r (type, tag, priority, from_due_at, from_id, most, ahead, lease, at_most_once)
), special AS MATERIALIZED (
    SELECT array_agg(type) AS types, array_agg(lease) AS leases, array_agg(at_most_once) AS onces
    FROM part WHERE lease IS NOT NULL OR at_most_once
), locked AS MATERIALIZED (
    SELECT array_agg(j.ctid) AS places, array_agg(j.id) AS ids, count(*) AS found,
           CASE WHEN sum(j.bytes) <= :max_bytes THEN count(*) ELSE (
               SELECT count(*) FROM (SELECT sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS before
                                     FROM unnest(array_agg(j.bytes)) size) sizes
               WHERE before < :max_bytes) END AS fitting
    FROM part, LATERAL (
        SELECT ctid, id, octet_length(payload) AS bytes FROM tockwork_jobs
        WHERE state = 'ready' AND type = part.type AND tag = part.tag AND priority = part.priority AND owner IS NULL
          AND (due_at, id) >= (part.from_due_at, part.from_id) AND due_at <= part.until
        ORDER BY due_at, id LIMIT part.most FOR UPDATE SKIP LOCKED) j
), claimed AS (
    UPDATE tockwork_jobs
    SET owner = :node, token = token + 1, claimed_at = (SELECT now FROM node),
        lease = (SELECT leases FROM special)[array_position((SELECT types FROM special), type)],
        at_most_once = (SELECT onces FROM special)[array_position((SELECT types FROM special), type)] IS TRUE
    WHERE ctid = ANY ((SELECT places[1 : fitting] FROM locked)::tid[])
    RETURNING type, id, ctid::text AS place, token, due_at, key, payload, failures, context, exclusion, suspicion,
              schedule, firing, expires_at
), noted AS (
    INSERT INTO tockwork_claims (node, number, job_ids) SELECT :node, :number, ids[1 : fitting] FROM locked WHERE found > 0
)
SELECT *, NULL::boolean AS cut_short FROM claimed
UNION ALL
SELECT part.type, NULL, NULL, NULL, j.due_at, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM part, LATERAL (
    SELECT due_at FROM tockwork_jobs
    WHERE state = 'ready' AND type = part.type AND tag = part.tag AND priority = part.priority AND owner IS NULL
      AND due_at > part.until
    ORDER BY due_at LIMIT 1) j
UNION ALL
SELECT NULL, NULL, NULL, NULL, {reply.now}, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, fitting < found
FROM node, locked

-- name: edge.insert (bulk)
INSERT INTO tockwork_edges ({edge.columns})
SELECT unnest(:parent::bigint[]), unnest(:state::text[]), unnest(:child::bigint[]), unnest(:cancels::boolean[]),
       unnest(:name::text[]), unnest(:result::text[])

-- name: edge.delete (bulk)
DELETE FROM tockwork_edges WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM tockwork_edges WHERE parent = r.parent AND state = r.state AND child = r.child)
    FROM unnest(:parent::bigint[], :state::text[], :child::bigint[]) AS r (parent, state, child)))

-- name: edge.open (bulk)
-- This and the next three are written as ranges, which only the intended index can serve in order.
SELECT e.* FROM unnest(:parent::bigint[], :cancels::boolean[]) AS r (id, cancelling), LATERAL (
    SELECT {edge.columns} FROM tockwork_edges
    WHERE parent BETWEEN r.id AND r.id AND state = 'open' AND (cancels OR NOT r.cancelling)
    ORDER BY parent, child LIMIT :most) e

-- name: edge.unmet (bulk)
SELECT e.* FROM unnest(:id::bigint[]) AS r (id), LATERAL (
    SELECT child FROM tockwork_edges WHERE child BETWEEN r.id AND r.id AND state = 'open'
    ORDER BY child, parent LIMIT 1) e

-- name: edge.met
SELECT {edge.columns} FROM tockwork_edges WHERE child BETWEEN :id AND :id AND state = 'met' ORDER BY child, parent

-- name: edge.forget (bulk)
DELETE FROM tockwork_edges WHERE ctid = ANY (ARRAY(
    SELECT e.ctid FROM unnest(:id::bigint[]) AS r (id), LATERAL (
        SELECT ctid FROM tockwork_edges WHERE child BETWEEN r.id AND r.id AND state = 'met' ORDER BY child, parent) e))

-- name: run.append (bulk)
INSERT INTO tockwork_runs ({run.columns})
SELECT unnest(:job_id::bigint[]), unnest(:type::text[]), unnest(:key::text[]),
       unnest(:attempt::bigint[]), unnest(:result::text[]), unnest(:node::text[]),
       unnest(:due_at::bigint[]), unnest(:started_at::bigint[]),
       unnest(:ended_at::bigint[]), unnest(:detail::text[]),
       unnest(:schedule::text[]), unnest(:scheduled_at::bigint[])

-- name: run.of_schedule
-- Written as a range, which only the index on (schedule, id) can serve in order.
SELECT {run.columns} FROM tockwork_runs WHERE schedule BETWEEN :name AND :name
ORDER BY schedule DESC, id DESC LIMIT :most

-- name: run.prune
WITH gone AS (
    DELETE FROM tockwork_runs WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM (SELECT ctid, id, ended_at FROM tockwork_runs WHERE id > :after ORDER BY id LIMIT :most) oldest
        WHERE ended_at < (SELECT :now - :age) OR id <= (SELECT max(id) FROM tockwork_runs) - :entries))
    RETURNING id
)
SELECT count(*) AS runs, coalesce(max(id), :after) AS id FROM gone

-- name: schedule.reserve (bulk)
INSERT INTO tockwork_schedules (name, deleted) SELECT unnest(:name::text[]), TRUE ON CONFLICT (name) DO NOTHING

-- name: schedule.get (bulk)
SELECT {schedule.columns} FROM tockwork_schedules WHERE name = ANY (:name::text[]) ORDER BY name {lock}

-- name: schedule.update (bulk)
UPDATE tockwork_schedules s
SET group_name = r.group_name, definition = coalesce(r.definition, s.definition),
    payload = coalesce(r.payload, s.payload),
    calendars = r.calendars, revision = r.revision, created_at = r.created_at, starts_at = r.starts_at,
    paused = r.paused, orphaned = r.orphaned, deleted = r.deleted, takes_turns = r.takes_turns, declared = r.declared,
    formerly_declared = r.formerly_declared, job_id = r.job_id, next_at = r.next_at,
    decided_through = r.decided_through, last_at = r.last_at, firings = r.firings, failures = r.failures,
    failed_job_id = r.failed_job_id, last_success_at = r.last_success_at, saved_state = r.saved_state,
    paused_by = r.paused_by
FROM (SELECT unnest(:name::text[]) AS name, unnest(:group_name::text[]) AS group_name,
             unnest(:definition::text[]) AS definition, unnest(:payload::text[]) AS payload,
             unnest(:calendars::text[]) AS calendars, unnest(:revision::bigint[]) AS revision,
             unnest(:created_at::bigint[]) AS created_at, unnest(:starts_at::bigint[]) AS starts_at,
             unnest(:paused::boolean[]) AS paused, unnest(:orphaned::boolean[]) AS orphaned,
             unnest(:deleted::boolean[]) AS deleted, unnest(:takes_turns::boolean[]) AS takes_turns,
             unnest(:declared::text[]) AS declared, unnest(:formerly_declared::text[]) AS formerly_declared,
             unnest(:job_id::bigint[]) AS job_id, unnest(:next_at::bigint[]) AS next_at,
             unnest(:decided_through::bigint[]) AS decided_through, unnest(:last_at::bigint[]) AS last_at,
             unnest(:firings::bigint[]) AS firings, unnest(:failures::bigint[]) AS failures,
             unnest(:failed_job_id::bigint[]) AS failed_job_id, unnest(:last_success_at::bigint[]) AS last_success_at,
             unnest(:saved_state::text[]) AS saved_state, unnest(:paused_by::text[]) AS paused_by) r
WHERE s.name BETWEEN r.name AND r.name

-- name: schedule.delete (bulk)
DELETE FROM tockwork_schedules WHERE name = ANY (:name::text[])

-- name: schedule.using_calendar
SELECT name FROM tockwork_schedules WHERE calendars IS NOT NULL AND calendars::jsonb @> to_jsonb(:name::text)

-- name: setting.get (bulk)
SELECT name, value FROM tockwork_settings WHERE name = ANY (:name::text[]) ORDER BY name {lock}

-- name: setting.insert (bulk)
INSERT INTO tockwork_settings (name, parent, value)
SELECT unnest(:name::text[]), unnest(:parent::text[]), unnest(:value::text[])
ON CONFLICT (name) DO NOTHING RETURNING name

-- name: setting.put (bulk)
INSERT INTO tockwork_settings (name, parent, value)
SELECT unnest(:name::text[]), unnest(:parent::text[]), unnest(:value::text[])
ON CONFLICT (name) DO UPDATE SET parent = excluded.parent, value = excluded.value

-- name: setting.delete (bulk)
DELETE FROM tockwork_settings WHERE name = ANY (:name::text[])

-- name: setting.children (bulk)
SELECT s.* FROM unnest(:name::text[]) AS r (wanted), LATERAL (
    SELECT name, parent, value FROM tockwork_settings WHERE parent = r.wanted LIMIT :most) s

-- name: node.renew
WITH forgotten AS (
    DELETE FROM tockwork_claims
    WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tockwork_claims
        WHERE node = :node AND number <= :last_claim AND number NOT IN (SELECT unnest(:open_claims::bigint[]))
        FOR UPDATE SKIP LOCKED))
)
UPDATE tockwork_nodes SET renewed_at = :now, held = NULL, on_trial = NULL WHERE id = :node
RETURNING epoch, {reply.now} AS now,
    (SELECT min(renewed_at) FROM tockwork_nodes WHERE id <> :node) AS oldest_peer, NULL::bigint AS oldest_live_peer,
    (SELECT sum(id % 1000000007)::bigint FROM tockwork_nodes) AS membership,
    (SELECT string_agg(id::text, ',') FROM tockwork_jobs WHERE cancelled AND owner = :node) AS cancelled

-- name: node.jobs
SELECT {job.columns} FROM tockwork_jobs
WHERE id = ANY (ARRAY(SELECT unnest(job_ids) FROM tockwork_claims WHERE node = :node)) AND owner = :node

-- name: node.mark_reclaimed
WITH forgotten AS (
    DELETE FROM tockwork_claims c WHERE node = :node
      AND (SELECT id FROM tockwork_jobs WHERE id = ANY (c.job_ids) AND owner = c.node LIMIT 1) IS NULL
)
UPDATE tockwork_nodes SET epoch = epoch + 1, held = :held, on_trial = :on_trial WHERE id = :node

-- name: node.delete
WITH forgotten AS (DELETE FROM tockwork_claims WHERE node = :node)
DELETE FROM tockwork_nodes WHERE id = :node

-- name: census.dead_rows
SELECT pg_stat_get_dead_tuples(typrelid) AS dead FROM pg_type WHERE oid = pg_typeof(NULL::tockwork_jobs)

-- name: census.claimed
id = ANY (ARRAY(SELECT unnest(job_ids) FROM tockwork_claims)) AND owner IS NOT NULL

-- name: census.due (bulk)
-- Reads no job that is yet to be due, but for the heads.
{queue.hops}
SELECT type, min(due_at) AS since,
       (SELECT count(*) FROM (
            SELECT 1 FROM head h, LATERAL (
                SELECT 1 FROM tockwork_jobs
                WHERE state = 'ready' AND type = h.type AND tag = h.tag AND priority = h.priority
                  AND due_at <= :asked_at AND owner IS NULL
                ORDER BY due_at LIMIT :most) j
            WHERE h.type = head.type LIMIT :most) counted) AS jobs
FROM head GROUP BY type

-- name: census.failed (bulk)
-- Written as a range, which only the index on type can serve in order.
SELECT r.type, count(*) AS jobs, 0::bigint AS since FROM unnest(:name::text[]) AS r (type), LATERAL (
    SELECT 1 FROM tockwork_jobs WHERE state = 'failed' AND type BETWEEN r.type AND r.type ORDER BY type LIMIT :most) j
GROUP BY r.type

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

-- name: node.register
INSERT INTO tockwork_nodes AS n (id, epoch, name, started_at, renewed_at, types, tags, declarations)
VALUES (:node, :known + 1, :name, :now, :now, :types, :tags, :declarations)
ON CONFLICT (id) DO UPDATE
SET epoch = CASE WHEN n.epoch > :known THEN n.epoch ELSE :known END + 1, renewed_at = :now, held = NULL, on_trial = NULL,
    types = :types
RETURNING epoch
