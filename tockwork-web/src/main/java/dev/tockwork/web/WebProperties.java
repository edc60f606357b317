package dev.tockwork.web;

import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings of the REST API and the dashboard.
 *
 * @param enabled Whether to mount the REST API and the dashboard.
 * @param path Where the dashboard is. The API is at /api below it.
 * @param tokens Who may enter, each with a name, a role (viewer or operator) and a secret.
 * @param authorities In place of tokens, which of the application's own users may enter.
 * @param maxRequestSize The largest body of a request.
 */
@ConfigurationProperties(prefix = "tockwork.web", ignoreUnknownFields = false)
record WebProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("/tockwork") String path,
        @DefaultValue List<Token> tokens,
        @DefaultValue Authorities authorities,
        @DefaultValue("16MB") DataSize maxRequestSize) {

    WebProperties {
        if (maxRequestSize.toKilobytes() < 1 || maxRequestSize.toMegabytes() > 1024) {
            throw new IllegalArgumentException("tockwork.web.max-request-size must be from 1KB to 1GB");
        }
    }

    /**
     * Spring Security authorities, such as ROLE_ADMIN.
     *
     * @param viewer Any of these authorities may read.
     * @param operator Any of these authorities may read and change.
     */
    record Authorities(
            @DefaultValue List<String> viewer, @DefaultValue List<String> operator) {
        boolean isEmpty() {
            return viewer.isEmpty() && operator.isEmpty();
        }
    }
}
