package dev.tockwork.web.api;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the dashboard's files and the OpenAPI document. */
@RestController
@RequestMapping(Mount.ROOT)
final class DashboardController extends Endpoints {
    private final Map<String, ResponseEntity<byte[]>> files;
    private final ResponseEntity<byte[]> openApi =
            Objects.requireNonNull(Assets.load("", "openapi.json").get("openapi.json"));

    DashboardController(Mount mount) {
        files = mount.files;
    }

    @GetMapping("/")
    ResponseEntity<byte[]> page() {
        return file("index.html");
    }

    @GetMapping("/assets/{name}")
    ResponseEntity<byte[]> file(@PathVariable String name) {
        return found(Optional.ofNullable(files.get(name)), "such file");
    }

    @GetMapping("/assets/{folder}/{name}")
    ResponseEntity<byte[]> file(@PathVariable String folder, @PathVariable String name) {
        return file(folder + "/" + name);
    }

    @GetMapping("/api/openapi.json")
    ResponseEntity<byte[]> openApi() {
        return openApi;
    }

    @RequestMapping("/api/**")
    ResponseEntity<byte[]> unknown() {
        return refuse(absent("such path, or it does not take this method. /api/openapi.json lists them all."));
    }
}
