/**
 * The store in SQL. A driver module implements {@link dev.tockwork.sql.Driver} and extends {@link
 * dev.tockwork.sql.SqlStore}; applications use that subclass. The statements and the DDL are resources of this package.
 */
@NullMarked
package dev.tockwork.sql;

import org.jspecify.annotations.NullMarked;
