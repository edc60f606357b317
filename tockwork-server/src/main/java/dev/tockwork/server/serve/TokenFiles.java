package dev.tockwork.server.serve;

import dev.tockwork.server.work.Secret;
import dev.tockwork.web.Role;
import dev.tockwork.web.Token;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;

/** Tokens, each in a file of its own that is named for its holder. */
public final class TokenFiles {
    private TokenFiles() {}

    /** Reads the token, after making one if the file does not exist. */
    public static Token load(Path file, Role role) {
        if (Files.notExists(file)) {
            create(file.toAbsolutePath());
        }
        String holder = String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
        try {
            return new Token(holder, role, new Secret.File(file).read(Map.of()));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        }
    }

    private static void create(Path file) {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        try {
            // A temporary file is private from its first moment, and another server sees all of it or none.
            Path draft = Files.createTempFile(
                    Files.createDirectories(file.resolveSibling(".").normalize()), null, null);
            try {
                Files.writeString(draft, HexFormat.of().formatHex(random) + "\n");
                Files.move(draft, file);
            } catch (FileAlreadyExistsException anotherServerWasFirst) {
                Files.delete(draft);
            }
        } catch (IOException e) {
            throw new IllegalStateException("Cannot create the token file " + file + " (" + e + ")", e);
        }
    }
}
