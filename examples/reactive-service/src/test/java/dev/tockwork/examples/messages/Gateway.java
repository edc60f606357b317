package dev.tockwork.examples.messages;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for the mail and text provider. A request is answered once the answer that it found is complete. */
final class Gateway implements AutoCloseable {
    /** The id of the message in each request. */
    final List<Long> requests = new CopyOnWriteArrayList<>();

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    private volatile CompletableFuture<Integer> answer = CompletableFuture.completedFuture(200);

    Gateway() throws IOException {
        server.createContext("/", exchange -> {
            CompletableFuture<Integer> found = answer;
            exchange.getRequestBody().readAllBytes();
            requests.add(Long.valueOf(exchange.getRequestHeaders().getFirst("Idempotency-Key")));
            found.thenAccept(status -> {
                try (exchange) {
                    exchange.sendResponseHeaders(status, -1);
                } catch (IOException callerHasGone) {
                    // The tests kill and cancel callers.
                }
            });
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void answer(int status) {
        answer = CompletableFuture.completedFuture(status);
    }

    /** Leaves requests unanswered until the result is given a status. */
    CompletableFuture<Integer> hold() {
        CompletableFuture<Integer> held = new CompletableFuture<>();
        answer = held;
        return held;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
