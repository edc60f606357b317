databaseChangeLog:
  - include:
      file: dev/tockwork/sql/liquibase.yaml
