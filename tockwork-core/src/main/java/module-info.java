/** Tockwork's public API, its engine and the store interface. */
@SuppressWarnings("module") // It is compiled before the module that it exports to.
module dev.tockwork {
    requires transitive org.jspecify;
    requires com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires jdk.management;
    requires org.slf4j;
    requires static ical4j.core;

    exports dev.tockwork;
    exports dev.tockwork.spi;
    exports dev.tockwork.time to
            dev.tockwork.web;

    opens dev.tockwork.engine.operations to
            com.fasterxml.jackson.databind;
    opens dev.tockwork.engine.rules to
            com.fasterxml.jackson.databind;

    uses dev.tockwork.TimingKind;
}
