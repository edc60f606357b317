package dev.tockwork.web;

import static dev.tockwork.web.Http.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tockwork.Enqueued;
import dev.tockwork.JobInfo;
import dev.tockwork.Reason;
import dev.tockwork.RunInfo;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.web.json.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class OpenApiTest {

    private final App app = App.shared(App.Stack.SERVLET);

    @Test
    void documentsExactlyWhatTheControllersServe() {
        List<String> served = new ArrayList<>();
        app.context
                .getBean(RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .forEach(mapping -> {
                    for (String pattern : mapping.getPatternValues()) {
                        if (pattern.startsWith("/tockwork/api/")) {
                            String path =
                                    pattern.substring("/tockwork/api".length()).replaceAll("\\{id:[^/]*}", "{id}");
                            mapping.getMethodsCondition()
                                    .getMethods()
                                    .forEach(method -> served.add(method + " " + path));
                        }
                    }
                });

        assertThat(OpenApi.operations()).map(Object::toString).containsExactlyInAnyOrderElementsOf(served);
        assertThat(app.as(App.VIEWER).get("/openapi.json").ok()).isEqualTo(OpenApi.DOCUMENT);
    }

    @Test
    void listsEveryConstantOfTheEnumsThatItShows() {
        Map.of(
                        "JobState", JobInfo.State.class,
                        "ScheduleState", ScheduleInfo.State.class,
                        "RunResult", RunInfo.Result.class,
                        "Reason/properties/kind", Reason.Kind.class,
                        "Enqueued/properties/status", Enqueued.Status.class)
                .forEach((schema, type) -> assertThat(OpenApi.DOCUMENT.at("/components/schemas/" + schema + "/enum"))
                        .map(JsonNode::asText)
                        .containsExactlyElementsOf(Stream.of(type.getEnumConstants())
                                .map(constant -> Values.text(constant))
                                .toList()));
    }

    @Test
    void theCheckOnAnswersNoticesAFieldThatIsNotDocumented() {
        String action = "{at: '2027-01-01T00:00:00Z', who: 'a', action: 'b', target: 'c', count: null, extra: 1}";

        assertThatThrownBy(
                        () -> OpenApi.check("GET", "/actions", "", 200, json("{next: null, items: [" + action + "]}")))
                .hasMessageContaining("'extra'");
    }
}
