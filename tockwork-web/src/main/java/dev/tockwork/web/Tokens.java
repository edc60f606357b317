package dev.tockwork.web;

import java.util.List;

/** As a bean, these tokens count besides those of {@code tockwork.web.tokens}. */
public record Tokens(List<Token> tokens) {
    public Tokens {
        tokens = List.copyOf(tokens);
    }
}
