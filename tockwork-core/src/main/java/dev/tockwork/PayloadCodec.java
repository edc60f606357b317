package dev.tockwork;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * Turns payloads into JSON and back. The default uses Jackson, knows {@code java.time} and {@code Optional}, and
 * ignores unknown properties, so that old and new versions of a payload class can run side by side. A missing
 * primitive is an error and not a zero, so give a new field a type that can be null.
 */
public interface PayloadCodec {
    /** Returns JSON in UTF-8. */
    byte[] write(Object payload, Type type) throws Exception;

    @Nullable
    Object read(String json, Type type) throws Exception;
}
