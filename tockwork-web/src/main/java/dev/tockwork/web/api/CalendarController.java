package dev.tockwork.web.api;

import static dev.tockwork.web.api.Call.CALL;

import dev.tockwork.Calendar;
import dev.tockwork.web.json.CalendarJson;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Calendars, which say when schedules must not fire. */
@RestController
@RequestMapping(Mount.API + "/calendars")
final class CalendarController extends Endpoints {
    private final Cluster cluster;

    CalendarController(Cluster cluster) {
        this.cluster = cluster;
    }

    @GetMapping
    CompletionStage<ResponseEntity<byte[]>> list(@RequestAttribute(CALL) Call call) {
        return ok(page(call, query -> cluster.operations(call)::calendars));
    }

    @GetMapping("/{name}")
    CompletionStage<ResponseEntity<byte[]>> find(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = call.name(name);
        return ok(cluster.schedules().findCalendar(which).thenApply(stored -> {
            Calendar calendar = found(stored, "calendar " + which);
            return Map.of(
                    "name", which, "description", calendar.describe(), "definition", CalendarJson.write(calendar));
        }));
    }

    @PutMapping("/{name}")
    CompletionStage<ResponseEntity<byte[]>> put(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = guarded(call.name(name));
        Calendar calendar = call.body(CalendarJson::read)
                .orElseThrow(() -> new IllegalArgumentException("The calendar excludes nothing"));
        return ok(cluster.recorded(
                call, "store", "calendar " + which, cluster.schedules().putCalendar(which, calendar)));
    }

    @DeleteMapping("/{name}")
    CompletionStage<ResponseEntity<byte[]>> delete(@RequestAttribute(CALL) Call call, @PathVariable String name) {
        String which = guarded(call.name(name));
        String target = "calendar " + which;
        return ok(cluster.recorded(
                call, "delete", target, changed(cluster.schedules().deleteCalendar(which), target)));
    }

    private String guarded(String name) {
        cluster.guards().forEach(guard -> guard.calendar(name));
        return name;
    }
}
