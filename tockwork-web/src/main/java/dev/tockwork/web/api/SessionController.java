package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tockwork.Calendar;
import dev.tockwork.Change;
import dev.tockwork.Enqueued;
import dev.tockwork.JobFilter;
import dev.tockwork.JobInfo;
import dev.tockwork.JobSummary;
import dev.tockwork.Limit;
import dev.tockwork.Operations;
import dev.tockwork.Page;
import dev.tockwork.Preview;
import dev.tockwork.RunFilter;
import dev.tockwork.RunInfo;
import dev.tockwork.Schedule;
import dev.tockwork.ScheduleFilter;
import dev.tockwork.ScheduleInfo;
import dev.tockwork.StoredSchedule;
import dev.tockwork.web.json.CalendarJson;
import dev.tockwork.web.json.Fields;
import dev.tockwork.web.json.ScheduleJson;
import dev.tockwork.web.json.Values;
import dev.tockwork.web.json.LimitJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.util.DigestUtils;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Says who the caller is, and trades a token for a cookie. */
@RestController
@RequestMapping(Mount.API + "/session")
final class SessionController extends Endpoints {
    private final Sessions sessions;

    SessionController(Sessions sessions) {
        this.sessions = sessions;
    }

    @GetMapping
    ResponseEntity<byte[]> find(@RequestAttribute(CALL) Call call) {
        return json(200).body(Json.write(call.caller()));
    }

    @PostMapping
    ResponseEntity<byte[]> open(@RequestAttribute(CALL) Call call) {
        if (!call.isBearer() || call.caller().login() != Caller.Login.TOKEN) {
            throw new IllegalArgumentException("Only one of tockwork.web.tokens, as a bearer token, opens a session");
        }
        String cookie = sessions.open(call.caller().name(), call.isSecure()).toString();
        return json(200).header(HttpHeaders.SET_COOKIE, cookie).body(Json.write(call.caller()));
    }

    @DeleteMapping
    ResponseEntity<byte[]> close(@RequestAttribute(CALL) Call call) {
        return json(200).header(HttpHeaders.SET_COOKIE, sessions.close(call.isSecure()).toString()).body(Json.write(Map.of()));
    }
}
