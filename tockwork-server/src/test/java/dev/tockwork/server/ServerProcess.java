package dev.tockwork.server;

import dev.tockwork.testing.ChildJvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code tockwork serve} in a process of its own, on a free port and with its tokens in a directory. */
final class ServerProcess implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** Neither may have an effect: a port for the metrics, and a console that exists even in a pipe. */
    private static final List<String> AWKWARD = List.of("-Dmanagement.server.port=-1", "-Djdk.console=jdk.internal.le");

    final ChildJvm jvm;
    private final Path directory;

    ServerProcess(Path directory, Object... args) {
        this.directory = directory;
        Stream<String> common = Stream.of(
                "serve",
                "--port=0",
                "--token-file=" + directory.resolve("alice.token"),
                "--viewer-token-file=" + directory.resolve("bob.token"));
        jvm = ChildJvm.start(
                Stream.concat(ChildJvm.LIGHT.stream(), AWKWARD.stream()).toList(),
                Main.class,
                Stream.concat(common, Stream.of(args).map(String::valueOf)).toArray(String[]::new));
    }

    /** Waits until it is ready. */
    URI link() {
        return URI.create(jvm.awaitLine("Dashboard:").replaceFirst("Dashboard: +", ""));
    }

    String token(String holder) throws IOException {
        return Files.readString(directory.resolve(holder + ".token")).strip();
    }

    /** With the token of this holder, or none for null. */
    HttpResponse<String> send(String holder, String method, String path, String json)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(link().resolve(path))
                .method(method, BodyPublishers.ofString(json))
                .header("Content-Type", "application/json");
        if (holder != null) {
            request.header("Authorization", "Bearer " + token(holder));
        }
        return HTTP.send(request.build(), BodyHandlers.ofString());
    }

    HttpResponse<String> get(String holder, String path) throws IOException, InterruptedException {
        return send(holder, "GET", path, "");
    }

    @Override
    public void close() {
        jvm.close();
    }
}
