package dev.tockwork.importing;

/** An import was refused or has failed. The message says why. */
public final class ImportException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ImportException(String message) {
        super(message);
    }

    ImportException(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
