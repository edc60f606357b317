/** Puts Spring's {@code SchedulerFactoryBean}s on Tockwork. In Spring Boot there is nothing to configure. */
@NullMarked
package dev.tockwork.quartz.spring;

import org.jspecify.annotations.NullMarked;
