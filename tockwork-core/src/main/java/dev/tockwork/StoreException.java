package dev.tockwork;

import org.jspecify.annotations.Nullable;

/** The database could not do what was asked. The cause is the driver's own exception, where there was one. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What kind of trouble it was. */
    public enum Kind {
        /** A deadlock, a serialization failure or a lost race. The transaction can be tried again. */
        CONFLICT,
        /** Another transaction held a lock, or an embedded database, for too long. */
        BUSY,
        /** The database refused the data. */
        REJECTED,
        /** The database could not be reached or used. A write may or may not have been committed. */
        UNAVAILABLE
    }

    private final Kind kind;

    public StoreException(Kind kind, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
