package dev.tockwork;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list. One call looks at a bounded number of rows, so a page may be short, or even empty, without being the
 * last.
 *
 * @param next the cursor of the next page, safe in a URL; null if this is the last
 */
public record Page<T>(List<T> items, @Nullable String next) {}
