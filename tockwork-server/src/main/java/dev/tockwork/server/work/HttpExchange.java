package dev.tockwork.server.work;

import dev.tockwork.Outcome;
import dev.tockwork.web.json.Values;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;

/** One attempt at an HTTP call: sends the request, and judges the answer. */
final class HttpExchange {
    private static final int MAX_REDIRECTS = 5;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    /** Besides 5xx. A 409 is how an endpoint says that it is still working on this idempotency key. */
    private static final Set<Integer> PASSING = Set.of(408, 409, 423, 425, 429);

    private static final Map<Duration, HttpClient> CLIENTS = new ConcurrentHashMap<>();

    static {
        // Java's client would itself repeat a GET that got no answer, even of a job that must run at most once.
        System.setProperty("jdk.httpclient.redirects.retrylimit", "1");
        System.setProperty("jdk.httpclient.disableRetryConnect", "true");
        // So a connection must not be reused once a server or a firewall may have dropped it.
        System.setProperty("jdk.httpclient.keepalive.timeout", "1");
    }

    /** What the history keeps of a success. */
    record Result(int status, String body) {}

    private final HttpCall call;
    private final Secrets secrets;
    private final long started = System.nanoTime();

    HttpExchange(HttpCall call, Secrets secrets) {
        this.call = call;
        this.secrets = secrets;
    }

    Outcome send(HttpRequest first) throws InterruptedException {
        HttpRequest request = first;
        for (int redirects = 0; ; redirects++) {
            Capture body = new Capture(Capture.Keep.START, secrets);
            HttpResponse<Void> response;
            try {
                response = exchange(request, body);
            } catch (TimeoutException e) {
                return Outcome.fail(body.after("No complete answer within " + Values.text(call.timeout())));
            } catch (ExecutionException e) {
                return Outcome.fail(secrets.mask(explain(Objects.requireNonNullElse(e.getCause(), e), request.uri())));
            }
            int status = response.statusCode();
            if (call.success().test(status)) {
                return Outcome.done(new Result(status, body.text()));
            }
            String answer = secrets.mask(summary(status, request.uri()));
            if (!REDIRECTS.contains(status)) {
                return failure(response, body.after(answer));
            }
            if (!call.followRedirects()) {
                return Outcome.giveUp(body.after(answer + ", and redirects are not followed"));
            }
            Optional<HttpRequest> next = redirects < MAX_REDIRECTS ? redirected(request, response) : Optional.empty();
            if (next.isEmpty()) {
                return Outcome.giveUp(body.after(answer + ", but only " + MAX_REDIRECTS
                        + " redirects are followed, and only to the same server"));
            }
            request = next.get();
        }
    }

    private HttpResponse<Void> exchange(HttpRequest request, Capture body)
            throws InterruptedException, ExecutionException, TimeoutException {
        // Over plain http, version 2 means an upgrade header, at which some servers drop the body.
        HttpClient client = CLIENTS.computeIfAbsent(
                call.connectTimeout(),
                timeout -> HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .connectTimeout(timeout)
                        .build());
        CompletableFuture<HttpResponse<Void>> response = client.sendAsync(
                request,
                BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> body.write(bytes, 0, bytes.length))));
        try {
            return response.get(call.timeout().toNanos() - (System.nanoTime() - started), TimeUnit.NANOSECONDS);
        } finally {
            response.cancel(true);
        }
    }

    /** In words too, since failures are grouped by their first line without its numbers. */
    private static String summary(int status, URI uri) {
        HttpStatus known = HttpStatus.resolve(status);
        return "HTTP " + status + (known == null ? "" : " " + known.getReasonPhrase()) + " from " + uri.getHost();
    }

    private static Outcome failure(HttpResponse<?> response, String reason) {
        Optional<Duration> wait = response.headers().firstValue("Retry-After").flatMap(HttpExchange::retryAfter);
        if (wait.isPresent()) {
            return Outcome.fail(reason, wait.get());
        }
        int status = response.statusCode();
        return status / 100 == 4 && !PASSING.contains(status) ? Outcome.giveUp(reason) : Outcome.fail(reason);
    }

    private static Optional<Duration> retryAfter(String header) {
        try {
            Duration wait = header.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
            return Optional.of(wait.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : wait)
                    .map(capped -> capped.isNegative() ? Duration.ZERO : capped);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Java's own client would take the headers, and so the secrets, to any host that it is pointed at. */
    private static Optional<HttpRequest> redirected(HttpRequest request, HttpResponse<?> response) {
        URI from = request.uri();
        URI to;
        try {
            URI base = from.getPath().isEmpty() ? from.resolve("/") : from;
            to = HttpCall.uri(
                    base.resolve(response.headers().firstValue("Location").orElse(":"))
                            .toString());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        boolean secure = to.getScheme().equalsIgnoreCase("https");
        boolean same = to.getScheme().equalsIgnoreCase(from.getScheme()) && port(to) == port(from);
        if (!to.getHost().equalsIgnoreCase(from.getHost())
                || !(same || (secure && port(from) == 80 && port(to) == 443))) {
            return Optional.empty();
        }
        HttpRequest.Builder next =
                HttpRequest.newBuilder(request, (name, value) -> true).uri(to);
        return Optional.of((response.statusCode() == 303 ? next.GET() : next).build());
    }

    static int port(URI uri) {
        return uri.getPort() >= 0 ? uri.getPort() : uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }

    /** The client's exceptions mostly have no message. */
    private String explain(Throwable failure, URI uri) {
        String server = uri.getHost() + ":" + port(uri);
        if (failure instanceof HttpConnectTimeoutException) {
            return "No connection to " + server + " within " + Values.text(call.connectTimeout());
        }
        if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "The host " + uri.getHost() + " is unknown";
        }
        return failure instanceof ConnectException
                ? "Could not connect to " + server
                : "The call to " + server + " failed: " + NestedExceptionUtils.getMostSpecificCause(failure);
    }
}
