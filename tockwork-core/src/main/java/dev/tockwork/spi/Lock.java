package dev.tockwork.spi;

/** How rows are read. */
public enum Lock {
    NONE,
    /** Lock them, waiting for other transactions. */
    WAIT,
    /** Lock them, leaving out those that another transaction has locked. */
    SKIP
}
