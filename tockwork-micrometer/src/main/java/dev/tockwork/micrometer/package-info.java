/** Metrics and tracing through Micrometer. docs/observability.md lists the meters and the spans. */
@NullMarked
package dev.tockwork.micrometer;

import org.jspecify.annotations.NullMarked;
