package dev.tockwork.server.work;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the secrets of one run, and masks them in whatever the run reports. */
final class Secrets {
    static final String MASK = "***";

    private static final int SHORTEST_PART = 6;

    private final Map<String, String> environment;

    /** Each spelling's UTF-8, a character for each byte, so that it is found in output that is not valid text. */
    private final Set<String> spellings = new HashSet<>();

    Secrets(Map<String, String> environment) {
        this.environment = environment;
    }

    String read(Secret secret) {
        String value = secret.read(environment);
        hide(value);
        // An error may quote just the credential of a header, or the path or one value of a URL.
        String bare = value.strip();
        if (bare.matches("(?i)(bearer|basic|token) .*|https?://.*")) {
            Stream.concat(
                            Stream.of(bare.replaceFirst("(?i)^(\\w+ +|https?://[^/?]*)", "")),
                            Stream.of(bare.split("[ /?&=]")).skip(1))
                    .filter(part -> part.length() >= SHORTEST_PART)
                    .forEach(this::hide);
        }
        return value;
    }

    String readForJson(Secret secret) {
        return json(read(secret));
    }

    /** Covers the ways in which servers and programs commonly echo a value. */
    private void hide(String value) {
        String bare = value.strip();
        String url = URLEncoder.encode(bare, UTF_8);
        String base64 = Base64.getEncoder().withoutPadding().encodeToString(bare.getBytes(UTF_8));
        Stream.of(bare, url, url.replace("+", "%20"), json(bare), json(bare).replace("/", "\\/"), base64)
                .filter(spelling -> !spelling.isEmpty())
                .forEach(spelling -> spellings.add(new String(spelling.getBytes(UTF_8), ISO_8859_1)));
    }

    /** In bytes. */
    int longest() {
        return spellings.stream().mapToInt(String::length).max().orElse(0);
    }

    String mask(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return mask(bytes, 0, bytes.length);
    }

    /** The text of a range. Secrets are looked for in all the bytes, so one that the range cuts is masked too. */
    String mask(byte[] bytes, int from, int to) {
        String all = new String(bytes, ISO_8859_1);
        BitSet hidden = new BitSet();
        for (String spelling : spellings) {
            for (int at = all.indexOf(spelling); at >= 0; at = all.indexOf(spelling, at + 1)) {
                hidden.set(at, at + spelling.length());
            }
        }
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        for (int i = from; i < to; i++) {
            if (!hidden.get(i)) {
                shown.write(bytes[i]);
            } else if (i == from || !hidden.get(i - 1)) {
                shown.writeBytes(MASK.getBytes(UTF_8));
            }
        }
        return shown.toString(UTF_8);
    }

    private static String json(String value) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(value));
    }
}
