package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;

/** An old scheduler's tables: a {@link DbSchedulerSource} or a {@link QuartzSource}. */
public abstract sealed class Source permits DbSchedulerSource, QuartzSource {
    final DataSource dataSource;

    Source(DataSource dataSource) {
        this.dataSource = Objects.requireNonNull(dataSource, "dataSource");
    }

    /** Tells it from other sources in the same store, and names it for people. */
    abstract String name();

    /** The rows that hold work. */
    abstract List<RowName> rows(Connection old) throws SQLException;

    /** Differs from an earlier one if a node has fired or stored anything in between. */
    Set<Object> snapshot(Connection old) throws SQLException {
        return new HashSet<>(rows(old));
    }

    /** Throws if it has no rows because it is misnamed. */
    void checkName(Connection old) throws SQLException {}

    abstract List<SignOfLife> signsOfLife(Connection old) throws SQLException;

    /** Holds old nodes off until the transaction ends. */
    abstract void lock(Connection old) throws SQLException;

    abstract void copy(Connection old, Transfer transfer) throws SQLException;

    /** Brings the old tables up to date, and takes their work out of the store. */
    abstract void copyBack(Connection old, Transfer transfer) throws SQLException;

    abstract Fence fence();
}
