-- SQLite has one writer, so a transaction takes the write lock at once and needs no row locks. See portable.sql.

-- name: transaction.open
-- A write that changes nothing. A transaction that began by reading could not wait for the lock later.
UPDATE tockwork_settings SET value = value WHERE FALSE

-- name: schema.durability
PRAGMA journal_mode = WAL

-- name: schema.lock
-- Takes the write lock without needing a table.
PRAGMA incremental_vacuum(0)

-- name: schema.exists
SELECT name FROM sqlite_master WHERE type = 'table' AND name = :table

-- name: schedule.using_calendar
SELECT name FROM tockwork_schedules
WHERE calendars IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(calendars) WHERE value = :name)
