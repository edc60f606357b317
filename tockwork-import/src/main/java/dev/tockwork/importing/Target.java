package dev.tockwork.importing;

import dev.tockwork.Transaction;
import dev.tockwork.jdbc.JdbcStore;
import dev.tockwork.spi.Database;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Work;
import java.sql.Connection;

/** The one transaction in which an import changes the store. */
record Target(Database<Connection> database, Connection connection) {
    Transaction transaction() {
        return JdbcStore.transaction(connection);
    }

    <T> T run(Work<T> work) {
        return Stages.await(database.join(transaction(), work));
    }
}
