package dev.tockwork.engine.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class VirtualWorkersTest {
    @Test
    @Timeout(60)
    void tasksThatSpinOnEveryCarrierHoldUpNoOtherAndLeaveTheSchedulerAsItWas() throws Exception {
        VirtualThreadSchedulerMXBean scheduler =
                ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
        int carriers = scheduler.getParallelism();
        VirtualWorkers workers = new VirtualWorkers();
        CompletableFuture<Boolean> wake = new CompletableFuture<>();
        CompletableFuture<Boolean> woken = CompletableFuture.supplyAsync(wake::join, workers);
        CountDownLatch spinning = new CountDownLatch(carriers + 3);
        CompletableFuture<Boolean> stop = new CompletableFuture<>();
        try {
            for (int i = 0; i < carriers + 3; i++) {
                workers.execute(() -> {
                    spinning.countDown();
                    while (!stop.isDone()) {
                        Thread.onSpinWait();
                    }
                });
            }
            assertThat(spinning.await(20, TimeUnit.SECONDS)).isTrue();

            wake.complete(true);
            assertThat(woken).succeedsWithin(20, TimeUnit.SECONDS);
            assertThat(CompletableFuture.supplyAsync(
                            () -> Thread.currentThread().isVirtual(), workers))
                    .succeedsWithin(20, TimeUnit.SECONDS)
                    .isEqualTo(true);
        } finally {
            stop.complete(true);
            workers.shutdown();
        }

        while (scheduler.getParallelism() != carriers) {
            Thread.sleep(10);
        }
    }
}
