package dev.tockwork.web;

/** What a caller may do. */
public enum Role {
    /** Reads everything, payloads included. */
    VIEWER,
    /** Also enqueues and changes. */
    OPERATOR
}
