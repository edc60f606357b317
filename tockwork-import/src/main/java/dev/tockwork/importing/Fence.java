package dev.tockwork.importing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/** Constraints on the old tables, which make the writes of a restarted old node fail. Reading still works. */
abstract class Fence {
    /** What MySQL and MariaDB say of a constraint or column that is not there. MySQL has no IF EXISTS for them. */
    private static final Set<Integer> NOT_THERE = Set.of(1091, 3821, 3940);

    /** To be called only where no part of it stands. */
    abstract void raise(Connection old) throws SQLException;

    /** Removes whatever part of it stands. */
    abstract void lift(Connection old) throws SQLException;

    /** MySQL wants a constraint's name to be unique in the whole schema. */
    static String constraint(String subject) {
        return "tockwork_fence_"
                + RowName.digest(subject.toLowerCase(Locale.ROOT)).substring(0, 8);
    }

    static void check(Connection old, String table, String name, String condition) throws SQLException {
        Sql.update(old, "ALTER TABLE " + table + " ADD CONSTRAINT " + name + " CHECK (" + condition + ")");
    }

    static void drop(Connection old, String table, String kind, String name) throws SQLException {
        boolean mysql = old.getMetaData().getDatabaseProductName().equals("MySQL");
        try {
            Sql.update(old, "ALTER TABLE " + table + " DROP " + kind + (mysql ? " " : " IF EXISTS ") + name);
        } catch (SQLException e) {
            if (!mysql || !NOT_THERE.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }
}
