/** Reads the files that users write, and names the line of each mistake. */
@NullMarked
package dev.tockwork.server.file;

import org.jspecify.annotations.NullMarked;
