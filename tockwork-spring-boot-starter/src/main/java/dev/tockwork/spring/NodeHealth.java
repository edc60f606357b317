package dev.tockwork.spring;

import dev.tockwork.NodeStatus;
import java.util.Map;

/**
 * A node's health, in terms that both generations of Spring Boot can take. It never asks the database and is never DOWN,
 * since a restart would not end an outage. Boot leaves a status that it does not know out of the overall one.
 */
record NodeHealth(NodeStatus node) {
    String status() {
        return node.hung() > 0 || (node.started() && !node.renewing()) ? "DEGRADED" : "UP";
    }

    Map<String, Object> details() {
        return Map.of(
                "node", node.name(),
                "started", node.started(),
                "renewing", node.renewing(),
                "running", node.running(),
                "hung", node.hung());
    }
}
