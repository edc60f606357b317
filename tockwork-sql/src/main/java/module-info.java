/** The store, written once over a small driver interface. */
module dev.tockwork.sql {
    requires transitive dev.tockwork;
    requires org.slf4j;

    exports dev.tockwork.sql;
}
