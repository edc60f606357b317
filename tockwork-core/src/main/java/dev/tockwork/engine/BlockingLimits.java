package dev.tockwork.engine;

import dev.tockwork.Limit;
import dev.tockwork.LimitInfo;
import dev.tockwork.Limits;
import dev.tockwork.spi.Stages;

/** Waits for a {@link Limits.Async}. */
record BlockingLimits(Limits.Async async) implements Limits {
    @Override
    public void pause(String type, String by) {
        Stages.await(async.pause(type, by));
    }

    @Override
    public void resume(String type) {
        Stages.await(async.resume(type));
    }

    @Override
    public void set(String type, Limit limit) {
        Stages.await(async.set(type, limit));
    }

    @Override
    public void clear(String type) {
        Stages.await(async.clear(type));
    }

    @Override
    public void setNode(String nodeName, int concurrency) {
        Stages.await(async.setNode(nodeName, concurrency));
    }

    @Override
    public void clearNode(String nodeName) {
        Stages.await(async.clearNode(nodeName));
    }

    @Override
    public LimitInfo list() {
        return Stages.await(async.list());
    }
}
