/** The store on an R2DBC ConnectionFactory, Reactor handlers and a reactive client. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.tockwork.r2dbc {
    requires transitive dev.tockwork.sql;
    requires transitive org.reactivestreams;
    requires transitive r2dbc.spi;
    requires transitive reactor.core;
    requires static r2dbc.postgresql;

    exports dev.tockwork.r2dbc;
}
