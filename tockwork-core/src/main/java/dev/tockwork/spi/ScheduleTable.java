package dev.tockwork.spi;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Schedules. */
public interface ScheduleTable {
    /** Adds a deleted schedule for each name that has none, so that there is a row to lock. */
    CompletableFuture<Void> reserve(Collection<String> names);

    /** Reads schedules without their payloads, locking them in the order given. */
    CompletableFuture<List<ScheduleRow>> get(Collection<String> names, Lock lock);

    CompletableFuture<Void> update(Collection<ScheduleRow> schedules);

    CompletableFuture<Void> delete(Collection<String> names);

    CompletableFuture<List<ScheduleRow>> page(String afterName, int limit);

    /** Those that came from a node's builder. */
    CompletableFuture<List<ScheduleRow>> declared();

    CompletableFuture<List<String>> namesInGroup(String group);

    CompletableFuture<List<String>> namesUsingCalendar(String calendar);
}
