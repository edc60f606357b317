package dev.tockwork;

/** A database transaction that the caller has open. Each store makes its own: see {@code JdbcStore.transaction}. */
public interface Transaction {}
