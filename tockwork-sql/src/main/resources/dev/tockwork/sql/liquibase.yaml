# Tockwork's tables, for a Liquibase changelog to include. It runs the scripts that Tockwork itself would.
databaseChangeLog:
  - logicalFilePath: tockwork
  - changeSet:
      id: "1"
      author: tockwork
      # Tockwork may have created them before the team took them over.
      preConditions:
        - onFail: MARK_RAN
        - not:
            - tableExists:
                tableName: tockwork_settings
      changes:
        - sqlFile:
            dbms: postgresql
            path: postgresql/V1__tockwork.sql
            relativeToChangelogFile: true
        - sqlFile:
            dbms: sqlite
            path: sqlite/V1__tockwork.sql
            relativeToChangelogFile: true
        - sqlFile:
            dbms: mysql,mariadb
            path: mysql/V1__tockwork.sql
            relativeToChangelogFile: true
            # Its collations are in comments that the server reads.
            stripComments: false
        - sqlFile:
            dbms: h2
            path: h2/V1__tockwork.sql
            relativeToChangelogFile: true
