package dev.tockwork.server;

import static dev.tockwork.server.FileNode.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.JobType;
import dev.tockwork.RunInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandJobTest {
    /** A child, an orphan, a child in a session of its own, and a shell that ignores SIGTERM. */
    private static final String FAMILY = """
            command: |
              trap '' TERM
              sleep 200 & echo $! >> pids
              (sleep 200 & echo $! >> pids)
              setsid sleep 200 & echo $! >> pids
              echo $$ >> pids; echo started; wait
            """;

    @TempDir
    Path directory;

    private RunInfo once(String keys, Map<String, String> environment) throws IOException {
        List<RunInfo> runs = FileNode.run(directory, keys, environment);
        assertThat(runs).hasSize(1);
        return runs.get(0);
    }

    private static String output(RunInfo run) {
        assertThat(run.result()).as(run.detail()).isEqualTo(RunInfo.Result.DONE);
        return Invocation.parse(run.detail()).get("output").asText();
    }

    /** An orphan that nobody reaps stays a process, but has no program any more. */
    static boolean runs(String pid) {
        return ProcessHandle.of(Long.parseLong(pid.strip()))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    void passesArgumentsAsTheyAreAndRecordsTheOutput() throws IOException {
        RunInfo run = once("command: [printf, '%s|', 'a b', '$HOME; *', 007, no, '']", Map.of());
        assertThat(run.detail()).isEqualTo("{\"exitCode\":0,\"output\":\"a b|$HOME; *|007|no||\"}");
    }

    @Test
    void recordsTheExitCodeAndTheEndOfLongOutput() throws IOException {
        RunInfo run = once("command: seq 300000; printf '\\033[31mbroken\\007' >&2; exit 3", Map.of());

        assertThat(run.result()).isEqualTo(RunInfo.Result.FAILED);
        assertThat(run.detail())
                .startsWith("Exit code 3\n[")
                .endsWith("300000\nbroken\uFFFD")
                .hasSizeLessThan(4200);
    }

    @Test
    void binaryOutputDoesNotFailASuccess() throws IOException {
        assertThat(output(once("command: head -c 99999 /dev/zero", Map.of()))).contains("bytes left out");
    }

    @Test
    void aBareTildeIsTheHomeDirectory() throws IOException {
        assertThat(output(once("directory: ~\ncommand: pwd -P", Map.of())))
                .isEqualTo(Path.of(System.getProperty("user.home")).toRealPath().toString());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesTimeToCleanUpUnlessAnotherNodeIsAboutToRerunIt(boolean leased) throws IOException {
        String command = "command: trap 'echo > cleaned; exit' TERM; echo > started; sleep 200 & wait";
        try (FileNode node = FileNode.with(directory, command, Map.of())) {
            node.leased = leased;
            long id = node.enqueue();
            patiently().until(() -> Files.exists(directory.resolve("started")));
            node.tockwork.cancel(id);
            node.finish(id);

            assertThat(Files.exists(directory.resolve("cleaned"))).isEqualTo(leased);
        }
    }

    @Test
    void namesAProgramThatIsMissing() throws IOException {
        RunInfo run = once("command: [no-such-program]", Map.of());

        assertThat(run.result()).isEqualTo(RunInfo.Result.FAILED);
        assertThat(run.detail()).contains("no-such-program");
    }

    @Test
    void masksSecretsEvenWhereTheOutputIsCut() throws IOException {
        Files.writeString(directory.resolve("key"), "from-the-file\r\n");

        String output = output(once("""
                env: {A: "${env:PASSWORD}", B: "${file:key}"}
                command: printf %s "$A"; printf %4069s ""; echo "$B ${#B} [$TOCKWORK_DB]"
                """, Map.of("PASSWORD", "hunter2-hunter3", "TOCKWORK_DB", "password=x")));

        assertThat(output).contains("left out]\n*** ").endsWith(" *** 13 []").doesNotContain("ter3");
    }

    @Test
    void masksTheSecretsOfOtherJobs() throws IOException {
        String yaml = """
                jobs:
                  - {name: job, manual: true, command: echo $KEY}
                  - {name: other, manual: true, http: {url: "http://127.0.0.1/${env:KEY}"}}
                """;
        try (FileNode node = new FileNode(directory, yaml, Map.of("KEY", "hunter2"), builder -> {})) {
            assertThat(output(node.finish(node.enqueue()).get(0))).isEqualTo("***");
        }
    }

    @Test
    void aStoredPayloadChangesNothing() throws IOException {
        try (FileNode node = FileNode.with(directory, "command: [echo, mine]", Map.of())) {
            long id = node.tockwork
                    .enqueue(JobType.of("job", Object.class).with(Map.of("command", List.of("echo", "theirs"))))
                    .id();
            assertThat(output(node.finish(id).get(0))).isEqualTo("mine");
        }
    }

    @Test
    void cancellingKillsEveryProcess() throws IOException {
        Path pids = directory.resolve("pids");
        try (FileNode node = FileNode.with(directory, FAMILY, Map.of())) {
            long id = node.enqueue();
            patiently()
                    .until(() -> Files.exists(pids) && Files.readAllLines(pids).size() == 4);
            assertThat(Files.readAllLines(pids)).allMatch(CommandJobTest::runs);

            node.tockwork.cancel(id);

            patiently().until(() -> Files.readAllLines(pids).stream().noneMatch(CommandJobTest::runs));
        }
    }

    @Test
    void aTimeoutKillsEveryProcessAndKeepsTheOutput() throws IOException {
        RunInfo run = once("timeout: 3s\n" + FAMILY, Map.of());

        assertThat(run.detail()).startsWith("Timed out after").endsWith("started");
        List<String> pids = Files.readAllLines(directory.resolve("pids"));
        assertThat(pids).hasSize(4);
        patiently().until(() -> pids.stream().noneMatch(CommandJobTest::runs));
    }

    @Test
    void doesNotWaitForWhatACommandLeavesInTheBackground() throws IOException {
        String pid = output(once("command: sleep 200 & echo $!", Map.of()));

        assertThat(runs(pid)).isTrue();
        ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroy);
    }
}
