package dev.tockwork.importing;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;

/**
 * Identifies a row of a source.
 *
 * @param text its name in reports and in the list to skip. Two rows can have the same, as keys may contain the separator.
 * @param family another name that skips it: its task's, or its job's
 * @param version differs if the row is replaced by another of the same name
 */
record RowName(String text, String family, String digest, String version) {
    static RowName of(String prefix, String first, String separator, String second) {
        String text = prefix + first + separator + second;
        return new RowName(text, text, digest(first.length() + ":" + text), "");
    }

    static RowName of(String prefix, String name) {
        return of(prefix, name, "", "");
    }

    RowName in(String family) {
        return new RowName(text, family, digest, version);
    }

    RowName at(Object... columns) {
        return new RowName(
                text,
                family,
                digest,
                Integer.toHexString(Arrays.deepToString(columns).hashCode()));
    }

    static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
