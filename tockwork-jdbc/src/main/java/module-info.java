/** The store on a JDBC DataSource. */
module dev.tockwork.jdbc {
    requires transitive dev.tockwork.sql;
    requires transitive java.sql;
    requires static org.checkerframework.checker.qual;
    requires static org.postgresql.jdbc;

    exports dev.tockwork.jdbc;
}
