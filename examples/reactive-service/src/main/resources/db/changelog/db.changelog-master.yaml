databaseChangeLog:
  - include:
      file: dev/tockwork/sql/liquibase.yaml
  - changeSet:
      id: messages
      author: example
      changes:
        - sql:
            sql: |
              CREATE TABLE messages (
                  id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                  channel   text NOT NULL,
                  recipient text NOT NULL,
                  body      text NOT NULL,
                  state     text NOT NULL DEFAULT 'new',
                  tried_at  timestamptz
              );
              CREATE INDEX messages_by_state ON messages (state, tried_at);
