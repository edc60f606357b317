package dev.tockwork.server.work;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text that may refer to secrets. It holds the references, never their values. */
public final class Template {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(env|file):([^}]+)})?");

    /** One more than there are secrets: the text before, between and after them. */
    private final List<String> literals = new ArrayList<>();

    private final List<Secret> secrets = new ArrayList<>();

    private Template() {}

    /** Text in which nothing is a reference, as all text from the API is. */
    static Template literal(String text) {
        Template template = new Template();
        template.literals.add(text);
        return template;
    }

    /** Reads the references, and gives a file's path to {@code file}. */
    public static Template parse(String text, Function<String, Secret> file) {
        Template template = new Template();
        StringBuilder literal = new StringBuilder();
        Matcher found = REFERENCE.matcher(text);
        int position = 0;
        while (found.find()) {
            literal.append(text, position, found.start());
            position = found.end();
            if (found.group().startsWith("$$")) {
                literal.append("${");
            } else if (found.group(1) == null) {
                throw new IllegalArgumentException(
                        "a secret is written ${env:NAME} or ${file:PATH}. For the characters ${ themselves, write $${");
            } else {
                template.literals.add(literal.toString());
                literal.setLength(0);
                String name = found.group(2).strip();
                template.secrets.add(found.group(1).equals("env") ? new Secret.Variable(name) : file.apply(name));
            }
        }
        template.literals.add(literal.append(text, position, text.length()).toString());
        return template;
    }

    /** The text that {@link #parse} reads as exactly {@code text}. */
    public static String escape(String text) {
        return text.replace("${", "$${");
    }

    public List<Secret> secrets() {
        return List.copyOf(secrets);
    }

    String fill(Function<Secret, String> values) {
        return join((before, secret) -> values.apply(secret));
    }

    /** Encodes a secret that is the value of a query's parameter. Any other may be a host, a path or the whole URL. */
    String fillUrl(Function<Secret, String> values) {
        return join((before, secret) -> before.matches("(?s).*[?].*=[^&]*")
                ? URLEncoder.encode(values.apply(secret), StandardCharsets.UTF_8)
                        .replace("+", "%20")
                : values.apply(secret));
    }

    private String join(BiFunction<String, Secret, String> values) {
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < secrets.size(); i++) {
            text.append(values.apply(text.toString(), secrets.get(i))).append(literals.get(i + 1));
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return fill(secret -> Secrets.MASK);
    }
}
