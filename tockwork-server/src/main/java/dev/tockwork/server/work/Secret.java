package dev.tockwork.server.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Where a secret is kept. It is read anew for each run, so that a rotated file takes effect. */
public sealed interface Secret {
    /** Throws {@link Unavailable} if it is not there. */
    String read(Map<String, String> environment);

    /** A variable of the server's environment. */
    record Variable(String name) implements Secret {
        @Override
        public String read(Map<String, String> environment) {
            String value = environment.get(name);
            if (value == null) {
                throw new Unavailable("the environment variable " + name + " is not set");
            }
            return value;
        }
    }

    /** A file's text, without what editors put around it: a byte order mark and line breaks at the end. */
    record File(Path path) implements Secret {
        private static final int LIMIT = 64 * 1024;

        @Override
        public String read(Map<String, String> environment) {
            try (InputStream in = Files.newInputStream(path)) {
                byte[] bytes = in.readNBytes(LIMIT + 1);
                if (bytes.length > LIMIT) {
                    throw new Unavailable("the file " + path + " is too large for a secret, at over 64 KiB");
                }
                return new String(bytes, UTF_8).replaceAll("\\A\uFEFF|[\r\n]++\\z", "");
            } catch (IOException e) {
                throw new Unavailable(
                        "the file " + path + (Files.exists(path) ? " cannot be read" : " does not exist"));
            }
        }
    }

    /** Its message names the secret's place, and holds nothing of a value. */
    final class Unavailable extends IllegalArgumentException {
        private static final long serialVersionUID = 1L;

        Unavailable(String message) {
            super(message);
        }
    }
}
