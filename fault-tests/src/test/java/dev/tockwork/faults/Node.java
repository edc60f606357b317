package dev.tockwork.faults;

import static java.util.stream.Collectors.joining;

import dev.tockwork.checker.Trace;
import dev.tockwork.testing.ChildJvm;
import dev.tockwork.testing.Proxy;
import java.util.Collection;
import java.util.List;

/** The driver's handle on one process, which has its own way to the database. A replacement gets a new name. */
record Node(String name, ChildJvm jvm, Proxy network, Journal journal) {
    void tell(Gate.Command command) {
        tell(command, List.of());
    }

    void tell(Gate.Command command, Collection<?> arguments) {
        jvm.send(command + arguments.stream().map(argument -> " " + argument).collect(joining()));
    }

    List<Trace> runsSince(long time) {
        return journal.read().stream().filter(run -> run.startedAt() >= time).toList();
    }

    /** The runs that began since this time and wait at the gate now. */
    List<Trace> heldSince(long time) {
        return runsSince(time).stream()
                .filter(run -> run.held() && run.end() == Trace.End.UNFINISHED)
                .toList();
    }
}
