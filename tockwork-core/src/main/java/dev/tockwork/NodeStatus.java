package dev.tockwork;

/**
 * A node's view of itself.
 *
 * @param started whether it runs jobs: after {@code start()} and before {@code close()}
 * @param renewing whether its lease is fresh enough to start jobs; false during a database outage
 * @param running how many handlers are running
 * @param hung how many handlers ignored their cancellation and have still not returned
 */
public record NodeStatus(String name, boolean started, boolean renewing, int running, int hung) {}
