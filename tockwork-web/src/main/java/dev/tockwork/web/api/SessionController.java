package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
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
        return json(200)
                .header(HttpHeaders.SET_COOKIE, sessions.close(call.isSecure()).toString())
                .body(Json.write(Map.of()));
    }
}
