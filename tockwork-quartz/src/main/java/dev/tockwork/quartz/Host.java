package dev.tockwork.quartz;

import dev.tockwork.Transaction;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the surrounding framework gives a scheduler. */
public interface Host {
    /** Gives connections that belong to no transaction of the caller's. A started scheduler keeps two. */
    DataSource dataSource();

    /** Runs one call of the API, giving it the calling thread's transaction, or null if that has none. */
    default <T> T join(Function<@Nullable Transaction, T> call) {
        return call.apply(null);
    }

    /** Packages of the application, whose classes may be in job data, as may those of their subpackages. */
    default List<String> packages() {
        return List.of();
    }

    /** Called when the scheduler has no more use for the data source. */
    default void close() throws SQLException {}
}
