package dev.tockwork.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.spi.Stages;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PermitsTest {
    @Test
    void aPermitIsPassedOnEvenIfNoThreadCanBeStarted() {
        Permits permits = new Permits(1, task -> {
            throw new OutOfMemoryError("unable to create native thread");
        });
        CompletableFuture<String> first = new CompletableFuture<>();
        permits.with(() -> first);
        CompletableFuture<String> second = permits.with(() -> Stages.of("second"));
        assertThat(second).isNotDone();

        first.complete("first");

        assertThat(second).isCompletedWithValue("second");
    }
}
