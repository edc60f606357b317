/** The server: a node, the dashboard, metrics and probes. */
@NullMarked
package dev.tockwork.server.serve;

import org.jspecify.annotations.NullMarked;
