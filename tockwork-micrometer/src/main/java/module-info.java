/** Metrics and tracing through Micrometer. */
@SuppressWarnings("requires-transitive-automatic")
module dev.tockwork.micrometer {
    requires transitive dev.tockwork;
    requires transitive micrometer.core;
    requires transitive micrometer.observation;
    requires micrometer.commons;
    requires org.slf4j;

    exports dev.tockwork.micrometer;
}
