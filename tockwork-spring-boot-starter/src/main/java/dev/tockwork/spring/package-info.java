/**
 * Tockwork in a Spring Boot application. Start at {@link dev.tockwork.spring.JobHandler} and {@link
 * dev.tockwork.spring.Recurring}, and inject a {@link dev.tockwork.Client}.
 */
@NullMarked
package dev.tockwork.spring;

import org.jspecify.annotations.NullMarked;
