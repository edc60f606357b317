/** For applications' tests: the real engine and SQL on virtual time. */
module dev.tockwork.test {
    requires transitive dev.tockwork.jdbc;
    requires org.xerial.sqlitejdbc;
    requires static org.junit.jupiter.api;

    exports dev.tockwork.test;
}
