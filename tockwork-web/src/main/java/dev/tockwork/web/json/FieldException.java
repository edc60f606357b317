package dev.tockwork.web.json;

import com.fasterxml.jackson.core.JsonPointer;
import org.jspecify.annotations.Nullable;

/** A mistake at one place in a document. */
public final class FieldException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final JsonPointer pointer;
    private final String reason;

    public FieldException(JsonPointer pointer, String reason, @Nullable Throwable cause) {
        super(pointer.matches() ? reason : pointer.toString().substring(1) + ": " + reason, cause);
        this.pointer = pointer;
        this.reason = reason;
    }

    public JsonPointer pointer() {
        return pointer;
    }

    /** The message without the place. */
    public String reason() {
        return reason;
    }
}
