package dev.tockwork.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command and all that it starts. Where there is {@code setsid}, as on Linux, the command gets a process group, which
 * also holds the processes whose parent has exited. Elsewhere only its living descendants can be found.
 */
final class ProcessTree implements AutoCloseable {
    private static final long GRACE_SECONDS = 2;

    private static final List<String> SETSID = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(path -> Files.isExecutable(Path.of(path)))
            .limit(1)
            .toList();

    /**
     * Signals the group for us, which Java cannot. If its input ends before it is dismissed, it kills the group: so a
     * command does not outlive a killed server, to run alongside its rerun on another node.
     */
    private static final String KEEPER = """
            read -r group || exit
            while read -r order; do [ "$order" = dismiss ] && exit; kill -s "$order" -- "-$group"; done
            kill -s KILL -- "-$group"
            """;

    final Process root;
    private final @Nullable Process keeper;

    ProcessTree(ProcessBuilder command) throws IOException {
        keeper = SETSID.isEmpty()
                ? null
                : inOwnGroup(new ProcessBuilder("/bin/sh", "-c", KEEPER))
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.DISCARD)
                        .start();
        try {
            root = inOwnGroup(command).start();
        } catch (IOException | RuntimeException e) {
            if (keeper != null) {
                keeper.destroy();
            }
            throw e;
        }
        tell(Long.toString(root.pid()));
    }

    private static ProcessBuilder inOwnGroup(ProcessBuilder builder) {
        List<String> command = new ArrayList<>(SETSID);
        command.addAll(builder.command());
        return builder.command(command);
    }

    /** Kills every process. If {@code gently}, it first asks them to end, and gives the command a short grace. */
    void kill(boolean gently) {
        List<ProcessHandle> found = members().toList();
        if (gently) {
            tell("TERM");
            found.forEach(ProcessHandle::destroy);
            awaitEnd(root);
        }
        List<ProcessHandle> left = Stream.concat(found.stream(), members()).toList();
        tell("KILL");
        left.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(root);
    }

    private Stream<ProcessHandle> members() {
        return root.isAlive() ? Stream.concat(Stream.of(root.toHandle()), root.descendants()) : Stream.empty();
    }

    /** Leaves alone what a finished command has put in the background. */
    @Override
    public void close() {
        if (keeper != null) {
            tell("dismiss");
            awaitEnd(keeper);
        }
    }

    private void tell(String line) {
        if (keeper == null) {
            return;
        }
        try {
            keeper.getOutputStream().write((line + "\n").getBytes(UTF_8));
            keeper.getOutputStream().flush();
        } catch (IOException keeperWasKilled) {
            // The descendants are still signalled one by one.
        }
    }

    private static void awaitEnd(Process process) {
        process.onExit()
                .completeOnTimeout(process, GRACE_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
