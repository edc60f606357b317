package dev.tockwork.server.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns a file that a person wrote into text. */
public final class TextFiles {
    private static final int LIMIT = 1 << 20;

    private TextFiles() {}

    /** Reads UTF-8, or what a byte order mark names. The path {@code -} is standard input. */
    public static String read(Path file) {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            if (bytes.length > LIMIT) {
                throw new FileErrors(file, 0, "the file is larger than the limit of 1 MiB");
            }
            StringWriter text = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new FileErrors(file, 0, "the file is not UTF-8 text. Save it as UTF-8");
        } catch (IOException e) {
            throw new FileErrors(file, 0, whyUnreadable(file));
        }
    }

    /** An {@link IOException}'s own message is often just the path. */
    public static String whyUnreadable(Path file) {
        if (Files.isDirectory(file)) {
            return "this is a directory, not a file";
        }
        return Files.exists(file) ? "the file cannot be read" : "there is no such file";
    }
}
