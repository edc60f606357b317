package dev.tockwork.web;

import static dev.tockwork.web.Http.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(App.Stack.class)
class JobsApiTest {
    private final App app;
    private final Http api;

    JobsApiTest(App.Stack stack) {
        app = App.shared(stack);
        api = app.as(App.OPERATOR);
    }

    private long enqueue(String job) {
        return api.post("/jobs", job).ok().path("id").asLong();
    }

    private void awaitItems(String path, int count) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .until(() -> api.get(path).ok().path("items").size() == count);
    }

    @Test
    void anEnqueuedJobRunsAndIsInTheHistory() {
        long id = enqueue("{type: 'echo', payload: {name: 'Zoë'}}");

        awaitItems("/runs?result=done&jobId=" + id, 1);
        assertThat(api.get("/runs?jobId=" + id).ok().at("/items/0/detail").asText())
                .isEqualTo("{\"name\":\"Zoë\"}");
        api.get("/jobs/" + id).refused(404, "/api/runs?jobId=" + id);
        assertThat(api.get("/jobs/" + id + "/explanation")
                        .ok()
                        .at("/items/0/kind")
                        .asText())
                .isEqualTo("finished");
        assertThat(api.get("/activity?window=1h&buckets=2").ok().findValues("done").stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .isPositive();
        assertThat(api.get("/statistics").ok().findValuesAsText("type")).contains("echo");
        assertThat(api.get("/nodes").ok().at("/items/0/name").asText()).isEqualTo("web-1");
        assertThat(app.databaseThreads).noneMatch(name -> name.startsWith("reactor") || name.startsWith("http-"));
    }

    @Test
    void storesEveryOptionAndThePayloadExactly() {
        String payload = "{\"big\":12345678901234567890123,\"price\":0.10}";
        String options =
                "\"priority\":7,\"exclusion\":\"x\",\"tag\":\"gpu\",\"at\":\"2099-01-01T01:00:00+01:00\",\"expiresAfter\":\"1h\"";
        long id = api.send("POST", "/jobs", "{\"type\":\"options\"," + options + ",\"payload\":" + payload + "}")
                .ok()
                .path("id")
                .asLong();

        JsonNode job = api.get("/jobs/" + id).ok();

        assertThat(job.path("payloadText").asText()).isEqualTo(payload);
        assertThat(job.properties())
                .containsAll(
                        json("{priority: 7, exclusion: 'x', tag: 'gpu', dueAt: '2099-01-01T00:00:00Z', expiresAt: '2099-01-01T01:00:00Z'}")
                                .properties());
    }

    @Test
    void aTakenKeyIsAResult() {
        Http.Reply first = api.post("/jobs", "{type: 'keyed', key: 'k', payload: 1}");
        Http.Reply second = api.post("/jobs", "{type: 'keyed', key: 'k', payload: 2}");
        JsonNode third = api.post("/jobs", "{type: 'keyed', key: 'k', payload: 3, replace: true}")
                .ok();

        assertThat(List.of(first.status(), second.status())).containsExactly(201, 200);
        assertThat(second.ok().path("status").asText()).isEqualTo("kept");
        assertThat(api.get("/jobs/" + third.path("id")).ok().path("payload").asInt())
                .isEqualTo(3);
    }

    @Test
    void aListIsStoredWholeOrNotAtAll() {
        JsonNode problem = api.post("/jobs", "[{type: 'list'}, {type: 'list', priorty: 1}]")
                .refused(400, "did you mean 'priority'?");
        api.post("/jobs", "[{type: 'list'}, {type: 'forbidden'}]").refused(403, "That is forbidden");

        assertThat(problem.path("pointer").asText()).isEqualTo("/1/priorty");
        assertThat(api.get("/jobs?type=list").ok().path("items")).isEmpty();
        assertThat(api.post("/jobs", "[{type: 'list'}, {type: 'list'}, {type: 'list'}]")
                        .ok()
                        .path("items"))
                .hasSize(3);
        JsonNode page = api.get("/jobs?type=list&limit=2").ok();
        assertThat(page.path("items")).hasSize(2);
        assertThat(api.get("/jobs?type=list&limit=2&cursor=" + page.path("next").asText())
                        .ok()
                        .path("items"))
                .hasSize(1);
    }

    @Test
    void aWorkflowShowsWhatWaitsForWhat() {
        JsonNode steps = api.post(
                        "/workflows", "{steps: [{name: 'b', type: 'step', parents: ['a']}, {name: 'a', type: 'step'}]}")
                .ok();
        JsonNode a = steps.at("/steps/a/id");
        JsonNode b = steps.at("/steps/b/id");
        long c = enqueue("{type: 'step', waitFor: [" + b + "], cancelIfParentFails: true}");

        assertThat(api.get("/jobs/" + a + "/dependants").ok().at("/items/0/id")).isEqualTo(b);
        assertThat(api.get("/jobs/" + b + "/parents").ok().at("/items/0/name").asText())
                .isEqualTo("a");
        assertThat(api.get("/jobs/" + c + "/parents")
                        .ok()
                        .at("/items/0/cancels")
                        .asBoolean())
                .isTrue();
        assertThat(api.get("/jobs/" + b + "/explanation").ok().findValuesAsText("kind"))
                .contains("waiting-for-job");
        api.post("/workflows", "{steps: [{name: 'a', type: 'step', parents: ['a']}]}")
                .refused(400, "cycle");
        api.post("/workflows", "{steps: [{name: 'a', type: 'forbidden'}]}").refused(403, "forbidden");
    }

    @Test
    void failuresAreGroupedRetriedAndDiscarded() {
        JsonNode ids = api.post("/jobs", "[{type: 'fail', payload: 1}, {type: 'fail', payload: 2}]")
                .ok();
        String first = "/jobs/" + ids.at("/items/0/id");
        awaitItems("/jobs?state=failed&type=fail", 2);
        JsonNode group = api.get("/failures").ok().at("/items/0");
        String choice = "{filter: {type: 'fail', error: " + group.path("error") + "}}";

        assertThat(group.path("count").asInt()).isEqualTo(2);
        api.post(first + "/cancel").refused(409, "Only a failed job");
        assertThat(api.post("/jobs/retry", choice).ok()).isEqualTo(json("{changed: 2, results: {applied: 2}}"));
        awaitItems("/runs?type=fail&result=failed", 4);
        api.post(first + "/retry").ok();
        awaitItems("/runs?type=fail&result=failed", 5);
        api.post(first + "/discard").ok();
        assertThat(api.post("/jobs/discard", choice).ok().path("changed").asInt())
                .isEqualTo(1);
    }

    @Test
    void aMistypedFilterChangesNothing() {
        long id = enqueue("{type: 'spared'}");

        api.post("/jobs/cancel", "{filter: {tpye: 'other'}}").refused(400, "did you mean 'type'?");
        api.post("/jobs/cancel", "{filter: {type: 'spared'}, dryRun: true}").refused(400, "unknown key 'dryRun'");
        api.post("/jobs/cancel", "{filter: {type: null}}").refused(400, "type");
        api.post("/jobs/cancel?type=other", "{filter: {}}").refused(400, "unknown key 'type'");
        api.post("/jobs/cancel").refused(400, "needs a body");
        api.get("/jobs?stat=failed").refused(400, "did you mean 'state'?");

        assertThat(api.post("/jobs/cancel", "{ids: [" + id + ", 999999]}").ok())
                .isEqualTo(json("{changed: 1, results: {applied: 1, 'not-found': 1}}"));
    }

    @Test
    void recordsWhoChangedAJobAndRoutineEnqueueingDoesNotBuryThat() {
        long id = enqueue("{type: 'audited', after: '1h'}");
        api.post("/jobs/" + id + "/reschedule", "{at: '2098-01-01T00:00:00Z'}").ok();
        assertThat(api.get("/jobs/" + id).ok().path("dueAt").asText()).isEqualTo("2098-01-01T00:00:00Z");
        api.post("/jobs/" + id + "/cancel").ok();
        JsonNode actions = api.get("/actions?limit=2").ok();
        api.post("/jobs/" + id + "/cancel").refused(404, "no unfinished job");
        for (int i = 0; i < 10; i++) {
            enqueue("{type: 'routine'}");
        }

        assertThat(actions.findValuesAsText("action")).containsExactly("cancel", "reschedule");
        assertThat(actions.findValuesAsText("who")).containsOnly("on-call");
        assertThat(actions.findValuesAsText("target")).allMatch(target -> target.contains(" " + id));
        assertThat(api.get("/actions?limit=4").ok().findValuesAsText("action")).contains("reschedule");
        assertThat(api.get("/actions?limit=1000").ok().findValuesAsText("target"))
                .anyMatch(target -> target.endsWith("and any more this hour"));
    }

    @Test
    void aMisplacedOptionDoesNotRunAJobEarly() {
        String job = "/jobs/" + enqueue("{type: 'patient', at: '2099-01-01T00:00:00Z'}");

        api.post(job + "/reschedule?at=2098-01-01T00:00Z").refused(400, "unknown key 'at'");
        api.post(job + "/reschedule", "{at: null}").refused(400, "'at' is needed");
        api.post("/jobs?after=1h", "{type: 'patient'}").refused(400, "unknown key 'after'");
        api.post("/types/patient/pause?name=other").refused(400, "unknown key 'name'");

        assertThat(api.get("/jobs?type=patient").ok().findValuesAsText("dueAt"))
                .containsExactly("2099-01-01T00:00:00Z");
    }

    @Test
    void pausesAndLimitsATypeAndANode() {
        String limit = "{concurrency: 2, perNode: 1, perExclusion: 3, rate: {starts: 10, per: '1m'}}";
        long id = enqueue("{type: 'held'}");
        api.post("/types/held/pause").ok();
        api.put("/types/held/limit", limit).ok();
        api.put("/nodes/other/limit", "{concurrency: 4}").ok();

        assertThat(api.get("/limits").ok().at("/limits/held")).isEqualTo(json(limit));
        assertThat(api.get("/limits").ok().at("/nodes/other").asInt()).isEqualTo(4);
        assertThat(api.get("/jobs/" + id + "/explanation")
                        .ok()
                        .at("/items/0/text")
                        .asText())
                .contains("paused by on-call");

        api.post("/types/held/resume").ok();
        api.delete("/types/held/limit").ok();
        api.delete("/nodes/other/limit").ok();
        assertThat(api.get("/limits").ok()).isEqualTo(json("{limits: {}, pauses: {}, nodes: {}}"));
    }
}
