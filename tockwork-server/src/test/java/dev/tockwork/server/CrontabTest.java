package dev.tockwork.server;

import static dev.tockwork.server.Invocation.tockwork;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.server.file.JobsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrontabTest {
    private static final Path SAMPLE = Path.of("src/test/resources/crontab");

    @TempDir
    Path directory;

    private Invocation convert(String crontab) throws IOException {
        return tockwork(
                "import", "crontab", Files.writeString(directory.resolve("tab"), crontab), "--zone=Europe/Berlin");
    }

    private JobsFile read(Invocation converted) throws IOException {
        return JobsFile.read(Files.writeString(directory.resolve("jobs.yaml"), converted.out()));
    }

    @Test
    void keepsCommentsVariablesMacrosAndPercentSigns() throws IOException {
        Invocation result = convert(Files.readString(SAMPLE));

        assertThat(result.exit()).isZero();
        assertThat(result.err()).contains(":3: MAILTO", ":11: as in cron, the text after the first %");
        assertThat(result.out()).contains("""
                  # Back up the café's database
                  - name: "backup"
                    cron: "30 2 * * MON-FRI"
                    command: ["/bin/bash", "-c", "cd /srv && /usr/local/bin/backup.sh --to \\"db-$(date +%F).gz\\" # nightly"]
                """);
        assertThat(read(result).jobs())
                .allMatch(
                        job -> job.type().isAtMostOnce() && job.type().timeout().toDays() == 365);
        assertThat(read(result).jobs())
                .extracting(job -> job.name() + " " + job.zone())
                .containsExactly("backup Europe/Berlin", "sync Europe/Berlin", "cat Asia/Tokyo", "backup-2 Asia/Tokyo");
    }

    @Test
    void readsACrontabSavedOnWindows() throws IOException {
        String clean = Files.readString(SAMPLE);
        assertThat(convert("\uFEFF" + clean.strip().replace("\n", "\r\n"))).isEqualTo(convert(clean));
    }

    @Test
    void aConvertedJobGetsTheInputAndVariablesThatCronWouldGive() throws IOException {
        String yaml = convert(
                        "HOME=" + directory + "\nA = ' ${env:B} '\n@yearly cat; echo \"[$A]\"; pwd%one%%100\\% two")
                .out();

        try (FileNode node = new FileNode(directory, yaml, Map.of(), builder -> {})) {
            String detail = node.finish(node.tockwork.schedules().runNow("cat").id())
                    .get(0)
                    .detail();
            assertThat(Invocation.parse(detail).get("output").asText())
                    .isEqualTo("one\n\n100% two\n[ ${env:B} ]\n" + directory.toRealPath());
        }
    }

    @Test
    void saysThatARebootJobIsLeftOut() throws IOException {
        Invocation result = convert("@reboot start\n@daily tidy\n");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains(":1: a cluster has no reboot");
        assertThat(read(result).jobs()).extracting(JobsFile.Entry::name).containsExactly("tidy");
    }

    @Test
    void printsNothingForACrontabWithMistakes() throws IOException {
        Invocation result = convert("@daily fine\n61 * * * * late\n* * * * *\n17 * * * * root tidy\n");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains(":2: ", "61", ":3: expected five time fields", ":4: ", "--system");
    }

    @Test
    void takesTheUserOutOfASystemCrontab() throws IOException {
        Path file = Files.writeString(directory.resolve("tab"), "17 * * * * backup tidy --all\n");

        Invocation result = tockwork("import", "crontab", "--system", file);

        assertThat(result.err()).contains("cron ran this as backup");
        assertThat(read(result).jobs().get(0).work().describe()).isEqualTo("/bin/sh -c tidy --all");
    }

    @Test
    void aCommentCannotBecomeAJob() throws IOException {
        Invocation result = convert("# a\u2028  - {name: b, every: 1s, command: c}\n@daily echo '\u0085\u001b\"'\n");

        assertThat(read(result).jobs())
                .extracting(job -> job.work().describe())
                .containsExactly("/bin/sh -c echo '\u0085\u001b\"'");
    }
}
