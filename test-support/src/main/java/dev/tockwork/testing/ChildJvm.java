package dev.tockwork.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A JVM on the current class path. It is killed on close, or when this JVM exits. */
public final class ChildJvm implements AutoCloseable {
    /** Options that make a JVM start quickly and leave the processors to others. Not for measurements. */
    public static final List<String> LIGHT = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData");

    private final Process process;
    private final List<String> output = Collections.synchronizedList(new ArrayList<>());
    private final CompletableFuture<Void> outputEnded;

    private ChildJvm(Process process) {
        this.process = process;
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        outputEnded = CompletableFuture.runAsync(this::collectOutput, task -> {
            Thread reader = new Thread(task, "child-" + process.pid());
            reader.setDaemon(true);
            reader.start();
        });
    }

    /** Runs a main class with the {@link #LIGHT} options. */
    public static ChildJvm start(Class<?> main, String... args) {
        return start(LIGHT, main, args);
    }

    /** Runs a main class with exactly these JVM options. */
    public static ChildJvm start(List<String> jvmOptions, Class<?> main, String... args) {
        return start(Map.of(), jvmOptions, main, args);
    }

    /** Runs a main class with these additions to the environment, and exactly these JVM options. */
    public static ChildJvm start(
            Map<String, String> environment, List<String> jvmOptions, Class<?> main, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Launcher.class.getName(), main.getName()));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
        try {
            return new ChildJvm(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The child's process id. */
    public long pid() {
        return process.pid();
    }

    /** Whether the child exists, frozen or not. */
    public boolean isAlive() {
        return process.isAlive();
    }

    /** The lines that the child has printed so far, to standard output and standard error. */
    public List<String> output() {
        return List.copyOf(output);
    }

    /** Waits for the first line that contains this text, and fails with the child's output if it ends without one. */
    public String awaitLine(String text) {
        Os.await(
                "a line with '" + text + "'",
                () -> outputEnded.isDone() || lineWith(text).isPresent());
        return lineWith(text)
                .orElseThrow(() -> new IllegalStateException(
                        "The child ended without printing '" + text + "':\n" + String.join("\n", output())));
    }

    /** Sends a line to the child's standard input. */
    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL, and returns when the child is gone. */
    public void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    /** Sends SIGTERM, which runs the child's shutdown hooks. Does not wait. */
    public void terminate() {
        process.toHandle().destroy(); // Process.destroy would also close the child's output.
    }

    /** Sends SIGSTOP. */
    public void freeze() {
        signal("STOP");
    }

    /** Sends SIGCONT. */
    public void thaw() {
        signal("CONT");
    }

    /** Waits for the child to end, and returns its exit status. */
    public int awaitExit() {
        Os.await("process " + pid() + " to exit", () -> !process.isAlive() && outputEnded.isDone());
        return process.exitValue();
    }

    @Override
    public void close() {
        kill();
    }

    private void signal(String name) {
        if (!process.isAlive()) {
            throw new IllegalStateException("Process " + pid() + " has ended, and its id may be another's by now");
        }
        Os.signal(name, pid());
    }

    private Optional<String> lineWith(String text) {
        return output().stream().filter(line -> line.contains(text)).findFirst();
    }

    private void collectOutput() {
        try (BufferedReader reader = process.inputReader(UTF_8)) {
            reader.lines().forEach(output::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The child's entry point, which halts it should its parent be killed before it can clean up. */
    static final class Launcher {
        private Launcher() {}

        public static void main(String[] args) throws ReflectiveOperationException {
            ProcessHandle.current()
                    .parent()
                    .ifPresent(parent ->
                            parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
            var main = Class.forName(args[0]).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
        }
    }
}
