package dev.tockwork.server;

import static dev.tockwork.server.Invocation.tockwork;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tockwork.Limit;
import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.server.file.JobsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class JobsFileTest {
    private static final Path EVERYTHING = Path.of("src/test/resources/everything.yaml");
    private static final Path EXAMPLE = Path.of("../examples/jobs.yaml");

    @TempDir
    Path directory;

    private static Invocation validate(Path file) {
        return tockwork("validate", file, "--from", "2027-03-27T00:00:00Z", "--count", 3, "--json");
    }

    private Path file(byte[] bytes) throws IOException {
        return Files.write(directory.resolve("jobs.yaml"), bytes);
    }

    private String errors(byte[] bytes) throws IOException {
        Invocation result = tockwork("validate", file(bytes));
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        return result.err().replace(directory + "/jobs.yaml", "");
    }

    private String errors(String yaml) throws IOException {
        return errors(yaml.getBytes(UTF_8));
    }

    @Test
    void previewsEveryKindOfTimingAndCalendar() {
        Map<String, String> firings = new HashMap<>();
        validate(EVERYTHING)
                .json()
                .get("jobs")
                .forEach(job -> firings.put(
                        job.get("name").asText(),
                        job.get("firings").toString().replaceAll("[\\[\\]\"]|2027-|:00Z", "")));

        assertThat(firings)
                .containsEntry("nightly", "03-27T01:30,03-28T01:00,03-29T00:30")
                .containsEntry("月次レポート", "03-29T00:00,04-05T00:00,04-12T00:00")
                .containsEntry("workdays", "03-31T07:00,04-01T07:00,04-02T07:00")
                .containsEntry("moved", "03-31T07:00,04-27T07:00,05-27T07:00")
                .containsEntry("hourly", "03-27T05:00,03-27T07:00,03-27T08:00")
                .containsEntry("window", "03-29T07:00,03-29T11:00,04-05T07:00")
                .containsEntry("monthly", "03-31T07:00,04-30T07:00")
                .containsEntry("poll", "03-27T00:00,03-27T00:10,03-27T00:20")
                .containsEntry("last-friday", "04-30T07:00,05-28T07:00,06-25T07:00")
                .containsEntry("custom", "03-29T00:00")
                .containsEntry("by-hand", "")
                .containsEntry("policies", "");
    }

    @Test
    void reachesEveryPolicyAndLimit() {
        List<JobsFile.Entry> jobs = JobsFile.read(EVERYTHING).jobs();
        JobsFile.Entry job = jobs.getLast();
        Schedule schedule = job.schedule();

        assertThat(schedule.group()).contains("reports");
        assertThat(schedule.jitter()).hasMinutes(5);
        assertThat(schedule.overlap()).isEqualTo(Overlap.QUEUE);
        assertThat(schedule.missed()).isEqualTo(Missed.runAll(Duration.ofDays(2)));
        assertThat(schedule.job().priority()).isEqualTo(7);
        assertThat(schedule.job().exclusion()).contains("printer");
        assertThat(schedule.job().tag()).contains("gpu");
        assertThat(job.type().timeout()).hasMinutes(10);
        assertThat(job.type().retry()).isEqualTo(new Retry(3, Duration.ofSeconds(5), Duration.ofMinutes(1)));
        assertThat(job.type().lease()).contains(Duration.ofSeconds(30));
        assertThat(job.type().isAtMostOnce()).isTrue();
        assertThat(job.type().limit()).isEqualTo(new Limit(4, 2, 3, new Limit.Rate(10, Duration.ofMinutes(1))));
        assertThat(jobs.get(1).type().timeout()).as("from an anchor").hasSeconds(30);
    }

    @Test
    void theSchemaAndTheReaderKnowTheSameKeys() throws IOException {
        JsonNode source = tockwork("schema").json();
        Schema schema =
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(source);
        JsonNode everything = tree(Files.readString(EVERYTHING));

        assertThat(schema.validate(everything)).isEmpty();
        assertThat(schema.validate(tree(Files.readString(EXAMPLE)))).isEmpty();
        assertThat(schema.validate(tree("jobs: [{name: a, every: 2S, overlap: Queue, command: x}]")))
                .isEmpty();
        assertThat(schema.validate(tree("jobs: [{name: a, every: 2s, overlp: queue, command: x}]")))
                .isNotEmpty();
        assertThat(source.findValues("properties").stream().flatMap(keys -> keys.properties().stream()))
                .allSatisfy(key -> assertThat(everything.findValue(key.getKey()))
                        .as(key.getKey())
                        .isNotNull());
        // The reader lists its keys when none is near.
        String known = errors("jobs: [{name: a, every: 2s, command: x, zzzzzz: 1}]");
        assertThat(known.strip().replaceFirst(".*the choices are ", "").split(", "))
                .containsExactlyInAnyOrderElementsOf(source.at("/definitions/job/properties")::fieldNames);
    }

    private static JsonNode tree(String yaml) {
        return new ObjectMapper().valueToTree(new Yaml().load(yaml));
    }

    @Test
    void theExampleIsValid() {
        Invocation result = tockwork("validate", EXAMPLE, "--from", "2027-03-27T00:00:00Z");
        assertThat(result.exit()).isZero();
        assertThat(result.out()).contains("2027-03-29T00:30:00Z  Mon 2027-03-29 02:30:00 +02:00", "has 5 jobs");
    }

    @Test
    void readsAFileAsPeopleSaveIt() throws IOException {
        String clean = """
                jobs:
                  - name: отчёт
                    cron: 0 0 9 * * mon
                    dialect: spring
                    zone: Europe/Berlin
                    http: {url: "http://127.0.0.1/", method: POST}
                  - {name: tick, every: 2s, enabled: true, command: date}
                """;
        String expected = validate(file(clean.getBytes(UTF_8))).out();
        String cased = clean.replace("spring", "SPRING")
                .replace("POST", "post")
                .replace("Europe/Berlin", "europe/berlin")
                .replace("2s", "2 S")
                .replace("true", "Yes");

        assertThat(expected).contains("отчёт", "2027-03-29T07:00:00Z");
        for (byte[] variant : List.of(
                ("\uFEFF" + clean.replace("\n", " \r\n")).getBytes(UTF_8),
                ("\uFEFF" + clean).getBytes(UTF_16LE),
                ("---\n" + cased.strip()).getBytes(UTF_8))) {
            assertThat(validate(file(variant)).out()).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            crno: 0 9 * * *;command: x                       | :3: unknown key 'crno'; did you mean 'cron'?
            every: 1s;command: x;max_firings: 2              | :5: unknown key 'max_firings'; did you mean 'maxFirings'?
            every: 1s;comand: x                              | :4: unknown key 'comand'; did you mean 'command'?
            every: 1s;http:;  url: http://a;  heders: {}     | :6: unknown key 'heders'; did you mean 'headers'?
            command: x;cron: 0 25 * * *                      | :4: cron:
            command: x;every: 5                              | :4: every: '5' is not a duration
            command: x;every: 1s;zone: Europe/Berln          | such as Europe/Berlin
            command: x;every: 1s;overlap: skp                | :5: overlap: 'skp' is not known; did you mean 'skip'?
            command: x;every: 1s;every: 2s                   | :5: 'every' is already given on line 4
            command: x;every: 1s;excluding: holidays         | :5: excluding: 'holidays' is not under 'calendars'
            command: x                                       | :2: one of cron, every
            command: x;cron: */5 * * * *                     | Put quotes around a value that starts with *
            command: x;cron: @daily                          | Put quotes around a value that starts with @
            command: x;manual: true;every: 1s                | :5: every: a manual job has no schedule
            every: 1s;command: x;http: {url: http://a}       | exclude each other
            every: 1s;command: []                            | :4: command: it must start with a program
            every: 1s;command: [curl, "${env:KEY}"]          | give it secrets under 'env'
            every: 1s;http: {url: http://a, body: {a: 1}, headers: {content-type: text/xml}} | write the body as text
            every: 1s;http: {url: example.com}               | :4: url: the URL must start with http
            every: 1s;http: {url: "http://me:pw@a/"}         | Use an Authorization header
            every: 1s;http: {url: "http://a/${KEY}"}         | a secret is written ${env:NAME}
            every: 1s;http: {url: http://a, success: 2x}     | :4: success: '2x' is not a status
            every: 1s;http: {url: http://a, headers: {Host: b}} | 'Host' is not a header that a job can set
            """)
    void namesTheLineAndTheCause(String keys, String error) throws IOException {
        assertThat(errors("jobs:\n  - name: a\n" + keys.replace(';', '\n').indent(4)))
                .contains(error);
    }

    @Test
    void reportsEveryWrongJobAndAWrongDefaultOnce() throws IOException {
        assertThat(errors("""
                defaults:
                  timeout: soon
                jobs:
                  - {name: a, every: 1s, command: x}
                  - {name: b, every: 1s, command: x}
                  - {name: a, every: 1s, command: x}
                """).lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith(":2: timeout: 'soon'"),
                        line -> assertThat(line).isEqualTo(":6: name: the job on line 4 is named 'a' too"));
    }

    @Test
    void refusesWhatIsNoJobsFile() throws IOException {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
        Stream.iterate(1, i -> i + 1)
                .limit(25)
                .forEach(i -> laughs.append("a%d: &a%<d [*a%d, *a%<d, *a%<d]\n".formatted(i, i - 1)));

        assertThat(errors("")).contains("empty");
        assertThat(errors("job: []")).contains("did you mean 'jobs'?");
        assertThat(errors("jobs:\n\t- name: a")).contains(":2: not valid YAML", "TAB");
        assertThat(errors("jobs:\n- name:\u00a0a")).contains(":2: retype the no-break space");
        assertThat(errors("# é".getBytes(ISO_8859_1))).contains("not UTF-8");
        assertThat(errors("#".repeat(1 << 21))).contains("1 MiB");
        assertThat(errors("jobs: " + "[".repeat(100_000))).contains("Nesting Depth");
        assertThat(errors("jobs: &a [*a]")).contains("too deep or too large");
        assertThat(errors(laughs.toString())).contains("too deep or too large");
        assertThat(tockwork("validate", directory.resolve("none")).err()).contains("no such file");
    }

    @Test
    void aBadFileOrAMissingSecretChangesNothing() throws IOException {
        Path file = file("jobs:\n- {name: a, every: 1s, command: x, env: {A: '${env:UNSET}'}}".getBytes(UTF_8));

        Invocation result = tockwork(
                "serve", file, "--port=0", "--db=jdbc:sqlite:" + directory + "/db", "--token-file=" + directory + "/t");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains(":2: A: the environment variable UNSET is not set");
        assertThat(directory.toFile().list()).containsExactly("jobs.yaml");
    }
}
