package dev.tockwork.server.work;

import dev.tockwork.Outcome;
import dev.tockwork.Run;

/** What a job of the file does. It exists only in the node's memory: the database knows just the job's name. */
public sealed interface Work permits Command, HttpCall {
    Outcome run(Run run, Host host) throws InterruptedException;

    /** For people, with secrets masked. */
    String describe();
}
