package dev.tockwork.server.work;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A request to an HTTP endpoint.
 *
 * @param json whether the body is JSON, in whose strings secrets must be escaped
 * @param timeout for the whole exchange, redirects and body included
 */
record HttpCall(
        String method,
        Template url,
        Map<String, Template> headers,
        @Nullable Template body,
        boolean json,
        Duration connectTimeout,
        Duration timeout,
        IntPredicate success,
        boolean followRedirects)
        implements Work {
    @Override
    public Outcome run(Run run, Host host) throws InterruptedException {
        Secrets secrets = new Secrets(host.environment());
        HttpRequest request;
        try {
            request = request(run, secrets);
        } catch (IllegalArgumentException e) {
            return Outcome.fail("Could not make the request: " + secrets.mask(String.valueOf(e.getMessage())));
        }
        return new HttpExchange(this, secrets).send(request);
    }

    private HttpRequest request(Run run, Secrets secrets) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(url.fillUrl(secrets::read)))
                .method(
                        method,
                        body == null
                                ? BodyPublishers.noBody()
                                : BodyPublishers.ofString(body.fill(json ? secrets::readForJson : secrets::read)))
                .header("User-Agent", "Tockwork")
                .header("Idempotency-Key", IdempotencyKeys.of(run))
                .header("Tockwork-Job-Id", Long.toString(run.jobId()))
                .header("Tockwork-Attempt", Integer.toString(run.attempt()));
        run.firing()
                .ifPresent(firing -> request.header(
                        "Tockwork-Scheduled-At", firing.scheduledAt().toString()));
        if (body != null) {
            request.header("Content-Type", json ? "application/json" : "text/plain; charset=utf-8");
        }
        headers.forEach((name, template) -> {
            String value = template.fill(secrets::read);
            checkHeader(name, value);
            request.setHeader(name, value);
        });
        return request.build();
    }

    /** The errors never quote the text, which may hold a secret. */
    static URI uri(String text) {
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(
                    "the URL is not valid: " + e.getReason().toLowerCase(Locale.ROOT) + ". A space is written %20");
        }
        if (!"http".equalsIgnoreCase(uri.getScheme()) && !"https".equalsIgnoreCase(uri.getScheme())) {
            throw new IllegalArgumentException("the URL must start with http:// or https://");
        }
        if (uri.getHost() == null || uri.getPort() > 65_535) {
            throw new IllegalArgumentException(
                    "the URL needs a host of letters, digits, '.' and '-', and a valid port");
        }
        if (uri.getRawUserInfo() != null) {
            throw new IllegalArgumentException("a user name in the URL is not sent. Use an Authorization header");
        }
        return uri;
    }

    /** The errors never quote the value. */
    static void checkHeader(String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, "");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("'" + name + "' is not a header that a job can set", e);
        }
        if (!value.matches("[\t -~]*")) {
            throw new IllegalArgumentException("the header " + name + " must be one line of ASCII characters");
        }
    }

    @Override
    public String describe() {
        return method + " " + url;
    }
}
