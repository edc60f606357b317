package dev.tockwork.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program and its arguments, which no shell reads unless the program is one. */
record Command(List<String> arguments, Map<String, Template> variables, Path directory, Template input)
        implements Work {
    /** What the history keeps of a success. */
    record Result(int exitCode, String output) {}

    @Override
    public Outcome run(Run run, Host host) throws InterruptedException {
        Secrets secrets = new Secrets(host.environment());
        try {
            ProcessBuilder builder = prepare(run, host, secrets);
            byte[] stdin = input.fill(secrets::read).getBytes(UTF_8);
            try (ProcessTree tree = new ProcessTree(builder)) {
                return await(tree, stdin, new Capture(Capture.Keep.END, secrets), host);
            }
        } catch (IOException | IllegalArgumentException e) {
            return Outcome.fail("Could not start the command: " + secrets.mask(String.valueOf(e.getMessage())));
        }
    }

    private ProcessBuilder prepare(Run run, Host host, Secrets secrets) {
        Map<String, String> wanted = host.inherited(secrets);
        variables.forEach((name, value) -> wanted.put(name, value.fill(secrets::read)));
        wanted.put("TOCKWORK_JOB", run.type());
        wanted.put("TOCKWORK_JOB_ID", Long.toString(run.jobId()));
        wanted.put("TOCKWORK_ATTEMPT", Integer.toString(run.attempt()));
        wanted.put("TOCKWORK_IDEMPOTENCY_KEY", IdempotencyKeys.of(run));
        run.firing()
                .ifPresent(firing ->
                        wanted.put("TOCKWORK_SCHEDULED_AT", firing.scheduledAt().toString()));
        requireEncodable(
                Stream.concat(arguments.stream(), variables.keySet().stream().map(wanted::get)));

        ProcessBuilder builder =
                new ProcessBuilder(arguments).directory(directory.toFile()).redirectErrorStream(true);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> !wanted.containsKey(name));
        // An inherited value that is left alone keeps its exact bytes.
        wanted.forEach((name, value) -> {
            if (!value.equals(environment.get(name))) {
                environment.put(name, value);
            }
        });
        return builder;
    }

    /** Java would pass a question mark, which to a shell is a wildcard, for each character that the locale lacks. */
    private static void requireEncodable(Stream<String> texts) {
        Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding"));
        if (!texts.allMatch(locale.newEncoder()::canEncode)) {
            throw new IllegalArgumentException(
                    "it has characters that the server's locale (" + locale + ") lacks. Set LC_ALL=C.UTF-8");
        }
    }

    private static Outcome await(ProcessTree tree, byte[] stdin, Capture output, Host host)
            throws InterruptedException {
        Process process = tree.root;
        Thread reader = pump(() -> {
            try (InputStream in = process.getInputStream()) {
                in.transferTo(output);
            }
        });
        pump(() -> {
            try (OutputStream out = process.getOutputStream()) {
                out.write(stdin);
            }
        });
        boolean stopped = false;
        try {
            process.waitFor();
        } catch (InterruptedException e) {
            stopped = true;
            tree.kill(host.leased().getAsBoolean());
        }
        // A process left in the background may hold the pipe open for ever.
        reader.join(2_000);
        if (stopped) {
            return Outcome.fail(output.after("Killed the command and its processes"));
        }
        int exitCode = process.exitValue();
        return exitCode == 0
                ? Outcome.done(new Result(exitCode, output.text()))
                : Outcome.fail(output.after("Exit code " + exitCode));
    }

    private interface Transfer {
        void run() throws IOException;
    }

    /** A pipe cannot be interrupted, so the handler's own thread never touches one. */
    private static Thread pump(Transfer transfer) {
        Thread thread = new Thread(
                () -> {
                    try {
                        transfer.run();
                    } catch (IOException closed) {
                        // The command has ended or closed the pipe, and its exit code says how it went.
                    }
                },
                "tockwork-command-pipe");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @Override
    public String describe() {
        return String.join(" ", arguments);
    }
}
