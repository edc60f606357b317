package dev.tockwork.spring;

import dev.tockwork.Tockwork;

/**
 * A bean that has the last word on the builder. It is called a second time if a bean uses the client while the beans are
 * still being created.
 */
@FunctionalInterface
public interface TockworkCustomizer {
    void customize(Tockwork.Builder<?> builder);
}
