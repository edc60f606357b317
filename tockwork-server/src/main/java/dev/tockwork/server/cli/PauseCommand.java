package dev.tockwork.server.cli;

import dev.tockwork.Change;
import dev.tockwork.Operations;
import dev.tockwork.Schedules;
import dev.tockwork.Tockwork;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Pauses or resumes. */
abstract class PauseCommand extends DatabaseCommand {
    @Command(name = "pause", description = "Pause a schedule, a group of schedules or a job type.")
    static final class Pause extends PauseCommand {
        Pause() {
            super(true);
        }
    }

    @Command(name = "resume", description = "Resume a schedule, a group of schedules or a job type.")
    static final class Resume extends PauseCommand {
        Resume() {
            super(false);
        }
    }

    record Result(String kind, String name, boolean paused, Change change) {}

    private final boolean pause;

    @Parameters(paramLabel = "NAME", description = "The schedule, group or type.")
    private String name = "";

    @Option(names = "--group", description = "NAME is a group of schedules.")
    private boolean group;

    @Option(names = "--type", description = "NAME is a job type. Its jobs wait, and none is skipped.")
    private boolean type;

    PauseCommand(boolean pause) {
        this.pause = pause;
    }

    @Override
    int run(Tockwork tockwork, Operations operations) {
        if (group && type) {
            throw misuse("Give --group or --type, not both");
        }
        Change change = Change.APPLIED;
        if (type) {
            requireType(tockwork, name);
            Operations.await(pause ? operations.pauseType(name) : operations.resumeType(name));
        } else if (group) {
            changeGroup(tockwork.schedules(), operations);
        } else {
            change = Operations.await(pause ? operations.pauseSchedule(name) : operations.resumeSchedule(name));
        }
        if (change == Change.NOT_FOUND) {
            throw noSchedule(operations, name);
        }
        String kind = type ? "type" : group ? "group" : "schedule";
        report(
                new Result(kind, name, pause, change),
                (pause ? "Paused " : "Resumed ") + kind + " " + name + "."
                        + (change == Change.MAY_STILL_RUN ? " A firing that a node had claimed may still run." : ""));
        return Cli.OK;
    }

    private void changeGroup(Schedules schedules, Operations operations) {
        if ((pause ? schedules.pauseGroup(name) : schedules.resumeGroup(name)) == 0) {
            throw new IllegalArgumentException("No schedule is in the group '" + name + "'");
        }
        Operations.await(operations.record(pause ? "pause" : "resume", "group " + name));
    }
}
