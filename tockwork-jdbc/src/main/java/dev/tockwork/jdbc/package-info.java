/** The store on JDBC. Start at {@link dev.tockwork.jdbc.JdbcStore}. */
@NullMarked
package dev.tockwork.jdbc;

import org.jspecify.annotations.NullMarked;
