package dev.tockwork.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.server.cli.Cli;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

/** The entry point of the executable jar. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        if (args.length == 0 || !args[0].equals("serve")) {
            // Other commands report for themselves, and start sooner without a logging system.
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
            System.setProperty("slf4j.internal.verbosity", "ERROR");
        }
        System.exit(Cli.run(
                System.getenv(),
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                args));
    }
}
