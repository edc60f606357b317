package dev.tockwork;

import java.time.Instant;
import java.util.List;

/**
 * What a schedule is going to do.
 *
 * @param description in plain English
 * @param firings when its next jobs are due, jitter included; for a fixed delay, as if runs took no time
 */
public record Preview(String description, List<Instant> firings) {}
