/** A service that takes messages over HTTP, hands them to a gateway, and resends those that failed. */
@NullMarked
package dev.tockwork.examples.messages;

import org.jspecify.annotations.NullMarked;
