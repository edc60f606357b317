package dev.tockwork.web;

import static dev.tockwork.web.Http.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Cron;
import dev.tockwork.JobType;
import dev.tockwork.RawJson;
import dev.tockwork.Schedule;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(App.Stack.class)
class SchedulesApiTest {
    private final App app;
    private final Http api;

    SchedulesApiTest(App.Stack stack) {
        app = App.shared(stack);
        api = app.as(App.OPERATOR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cron: '0 0 9 ? * MON', dialect: 'quartz', zone: 'Europe/Berlin', payload: {a: [1, 'x']}",
                "every: '1h30m', jitter: '500ms', group: 'g', exclusion: 'x', tag: 'gpu', priority: -3, enabled: false",
                "every: '15m', zone: 'UTC', window: {from: '09:00', to: '17:00:30', days: ['mon', 'fri']}",
                "period: '1y2m', zone: 'Asia/Tokyo', start: '2097-01-31T00:00:00Z', end: '2099-01-01T00:00:00Z'",
                "delay: '2d', maxFirings: 3, missed: 'run-all', missedLimit: '6h', overlap: 'queue'"
            })
    void aDefinitionComesBackAsItWasPutAndCanBePutAgain(String keys) {
        api.put("/schedules/round-trip", "{type: 'idle', " + keys + "}").ok();
        JsonNode stored = api.get("/schedules/round-trip").ok().path("definition");

        assertThat(stored.properties()).containsAll(json("{" + keys + "}").properties());
        api.put("/schedules/round-trip", stored.toString()).ok();
        assertThat(api.get("/schedules/round-trip").ok().path("definition")).isEqualTo(stored);
    }

    @Test
    void aScheduleIsCreatedPausedRunAndDeletedOnTheRecord() {
        String definition = "{name: 'yearly', type: 'idle', cron: '@yearly', group: 'reports'}";
        assertThat(api.post("/schedules", definition).status()).isEqualTo(201);
        api.post("/schedules", definition).refused(409, "already a schedule yearly");

        api.post("/schedules/yearly/pause").ok();
        assertThat(api.get("/schedules/yearly/explanation")
                        .ok()
                        .at("/items/0/text")
                        .asText())
                .contains("on-call");
        JsonNode extra =
                api.post("/schedules/yearly/run", "{payload: {n: 1}}").ok().path("id");
        assertThat(api.get("/jobs/" + extra).ok().path("payload")).isEqualTo(json("{n: 1}"));
        api.post("/jobs/" + extra + "/cancel").ok();
        api.post("/schedules/yearly/resume").ok();
        assertThat(api.post("/schedules/yearly/backfill", "{from: '2020-01-01T00:00:00Z', to: '2022-06-01T00:00:00Z'}")
                        .ok()
                        .path("items"))
                .hasSize(3);
        JsonNode listed =
                api.get("/schedules?group=reports&recent=5&coming=3").ok().at("/items/0");
        assertThat(listed.path("recent").findValuesAsText("result")).contains("cancelled");
        assertThat(listed.path("coming"))
                .isEqualTo(api.get("/schedules/yearly/preview?count=3").ok().path("firings"))
                .hasSize(3);
        assertThat(api.post("/groups/reports/pause").ok().path("schedules").asInt())
                .isEqualTo(1);
        assertThat(api.get("/schedules?state=paused").ok().findValuesAsText("name"))
                .contains("yearly");
        api.post("/groups/reports/resume").ok();
        api.delete("/schedules/yearly").ok();

        api.get("/schedules/yearly").refused(404, "no schedule yearly");
        api.post("/schedules/yearly/run").refused(404, "no schedule yearly");
        JsonNode actions = api.get("/actions?limit=9").ok();
        assertThat(actions.findValuesAsText("action"))
                .containsExactly(
                        "delete", "resume", "pause", "backfill", "resume", "cancel", "run now", "pause", "create");
        assertThat(actions.findValuesAsText("who")).containsOnly("on-call");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b;c\\d%2F?e=f&g+h", "..", "-", "夜間 レポート"})
    void anyNameCanBeAddressed(String name) {
        String path = "/schedules/-?name=" + URLEncoder.encode(name, UTF_8);

        api.put(path, "{type: 'idle', cron: '@yearly'}").ok();

        assertThat(api.get(path).ok().path("name").asText()).isEqualTo(name);
        api.delete(path).ok();
    }

    @Test
    void anEditCannotQuietlyLoseThePayloadOrTheCatchingUp() {
        String deep = "[".repeat(150) + "]".repeat(150);
        app.tockwork
                .schedules()
                .put(Schedule.of(
                        "deep",
                        Cron.unix("@yearly", ZoneOffset.UTC),
                        JobType.of("idle", RawJson.class).with(new RawJson(deep))));
        api.put("/schedules/plain", "{type: 'idle', cron: '@yearly'}").ok();
        ObjectNode plain = (ObjectNode) api.get("/schedules/plain").ok().path("definition");

        api.put("/schedules/plain", plain.put("missed", "run-all").toString()).refused(400, "needs 'missedLimit'");
        JsonNode stored = json(api.send("GET", "/schedules/deep", BodyPublishers.noBody())
                .response()
                .body());
        api.put("/schedules/deep", stored.path("definition").toString()).refused(400, "payloadText");
    }

    @Test
    void saysThatAScheduleIsLockedAndThatAGroupIsUnknown() {
        app.tockwork
                .schedules()
                .put(Schedule.of(
                        "forbidden",
                        Cron.unix("@yearly", ZoneOffset.UTC),
                        JobType.of("idle").job()));

        assertThat(api.get("/schedules/forbidden").ok().path("locked").asText()).isEqualTo("That is forbidden");
        api.post("/groups/nightyl/pause").refused(404, "no schedule in group nightyl");
    }

    @Test
    void aViewerCanPreviewADefinition() {
        Http viewer = app.as(App.VIEWER);

        JsonNode preview = viewer.post(
                        "/preview?count=2",
                        "{cron: '30 2 * * *', zone: 'Europe/Berlin', start: '2099-01-01T00:00:00Z'}")
                .ok();

        assertThat(preview.path("description").asText()).contains("02:30", "Europe/Berlin");
        assertThat(preview.path("firings")).isEqualTo(json("['2099-01-01T01:30:00Z', '2099-01-02T01:30:00Z']"));
        assertThat(viewer.post("/preview", "{cron: '61 * * * *'}")
                        .refused(400, "minute")
                        .path("pointer")
                        .asText())
                .isEqualTo("/cron");
    }

    @Test
    void aCalendarInUseCannotBeDeleted() {
        String calendar = "{zone: 'UTC', weekdays: ['sat', 'sun']}";
        api.put("/calendars/weekends", calendar).ok();
        api.put("/schedules/workdays", "{type: 'idle', cron: '@daily', excluding: ['weekends'], moveExcluded: true}")
                .ok();

        assertThat(api.get("/calendars").ok().path("items")).isEqualTo(json("['weekends']"));
        assertThat(api.get("/calendars/weekends").ok().path("definition")).isEqualTo(json(calendar));
        api.delete("/calendars/weekends").refused(409, "workdays");
        api.delete("/schedules/workdays").ok();
        api.delete("/calendars/weekends").ok();
    }

    @Test
    void theGuardIsAskedOnEveryWayIn() {
        api.put("/schedules/guarded", "{type: 'idle', cron: '@yearly'}").ok();

        List<Http.Reply> replies = List.of(
                api.post("/schedules", "{name: 'forbidden', type: 'idle', cron: '@yearly'}"),
                api.post("/schedules", "{name: 'other', type: 'forbidden', cron: '@yearly'}"),
                api.put("/schedules/-?name=forbidden", "{type: 'idle', cron: '@yearly'}"),
                api.put("/schedules/guarded", "{type: 'idle', cron: '@yearly', payload: {host: 'forbidden'}}"),
                api.post("/schedules/guarded/run", "{payload: {host: 'forbidden'}}"),
                api.delete("/schedules/forbidden"),
                api.put("/calendars/forbidden", "{weekdays: ['sat']}"),
                api.delete("/calendars/forbidden"));

        replies.forEach(reply -> reply.refused(403, "That is forbidden"));
        assertThat(api.get("/jobs?schedule=guarded").ok().findValuesAsText("payload"))
                .containsExactly("null");
    }
}
