package dev.tockwork.checker;

import static dev.tockwork.checker.Violation.Promise.LOGS_NAME_OUTAGES;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.regex.Pattern;

/** Holds each node to logging an outage's start and its end, and nothing for each attempt in between. */
record LogChecks(Inquiry inquiry) {
    /** A shorter outage can pass between two of a node's calls. */
    private static final long NOTICEABLE = 5_000_000;

    /** Warnings that tell of something which happened once to a job or a node. */
    private static final Pattern EVENTS = Pattern.compile("Attempt \\d+ at job .*|Node \\S+ fell silent.*"
            + "|\\d+ outcomes were turned away.*|The handler of .* is hung.*");

    void check() {
        List<LogLine> log = inquiry.evidence.log();
        log.stream()
                .filter(line -> line.warning() && !line.startsOutage())
                .filter(line -> !EVENTS.matcher(line.text()).matches() && !heapWasFull(line))
                .forEach(line -> inquiry.require(false, LOGS_NAME_OUTAGES, "a stray warning", line));
        log.stream()
                .filter(line -> line.startsOutage() || line.endsOutage())
                .collect(groupingBy(LogLine::engine))
                .values()
                .forEach(this::checkEngine);
        inquiry.evidence.faults().stream()
                .filter(fault -> fault.type().isOutage() && fault.to() - fault.from() >= NOTICEABLE)
                .forEach(this::checkNoticed);
    }

    private boolean heapWasFull(LogLine line) {
        return inquiry.anyFault(fault -> fault.type() == Fault.Type.OUT_OF_MEMORY
                && fault.struck(line.node())
                && fault.from() <= line.at()
                && line.at() <= fault.to());
    }

    private void checkEngine(List<LogLine> lines) {
        String node = lines.get(0).node();
        for (int i = 0; i < lines.size(); i++) {
            inquiry.require(
                    lines.get(i).startsOutage() == (i % 2 == 0), LOGS_NAME_OUTAGES, "out of turn", lines.get(i));
        }
        boolean ended = inquiry.anyFault(fault -> fault.type().endsProcess() && fault.struck(node));
        inquiry.require(lines.size() % 2 == 0 || ended, LOGS_NAME_OUTAGES, "an outage has no end", lines);
        List<Fault> faults = inquiry.evidence.faults().stream()
                .filter(fault -> fault.struck(node))
                .toList();
        List<LogLine> starts = lines.stream()
                .filter(line -> line.startsOutage() && !line.blamesLock())
                .toList();
        inquiry.require(starts.size() <= faults.size(), LOGS_NAME_OUTAGES, "more outages than faults", starts, faults);
        for (Fault fault : faults) {
            long during = starts.stream()
                    .filter(line -> fault.from() <= line.at() && line.at() <= fault.to())
                    .count();
            inquiry.require(during <= 1, LOGS_NAME_OUTAGES, "one outage was logged as several", fault, lines);
        }
    }

    /** Each node that it caught at work must have had an outage open, by the time that the fault ended. */
    private void checkNoticed(Fault fault) {
        inquiry.evidence.runs().stream()
                .filter(fault::hit)
                .map(Trace::node)
                .distinct()
                .forEach(node -> {
                    List<LogLine> lines = inquiry.evidence.log().stream()
                            .filter(line -> line.node().equals(node) && line.at() <= fault.to())
                            .toList();
                    boolean open = LogLine.leaveAnOutageOpen(lines);
                    boolean gone = inquiry.evidence.endedBefore(node, fault.to());
                    inquiry.require(open || gone, LOGS_NAME_OUTAGES, "an outage has no start", node, fault);
                });
    }
}
