package dev.tockwork.engine.rules;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Collectors;

/** Text about a failure that any database can store, whatever the exception holds or does. */
public final class ErrorText {
    private static final int LIMIT = 8000;
    private static final int MESSAGE_LINE_LIMIT = 2000;

    private ErrorText() {}

    /** The stack trace, with long messages cut so that they leave room for it. */
    public static String of(Throwable failure) {
        try {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            return clean(trace.toString()
                    .lines()
                    .limit(LIMIT)
                    .map(line -> cut(line, MESSAGE_LINE_LIMIT))
                    .collect(Collectors.joining("\n")));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError unprintable) {
            return failure.getClass().getName();
        }
    }

    public static String clean(String text) {
        return clean(text, LIMIT);
    }

    static String clean(String text, int limit) {
        StringBuilder clean = new StringBuilder();
        cut(text, limit).codePoints().forEach(c -> clean.appendCodePoint(storable(c) ? c : 0xFFFD));
        return clean.toString();
    }

    /** NUL and half a surrogate pair cannot be stored as text. */
    public static boolean storable(int codePoint) {
        return codePoint != 0 && (codePoint < Character.MIN_SURROGATE || codePoint > Character.MAX_SURROGATE);
    }

    private static String cut(String text, int limit) {
        return text.length() <= limit ? text : text.substring(0, limit - 3) + "...";
    }
}
