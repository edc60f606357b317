package dev.tockwork.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows what a client asks of a MySQL server on one connection. A statement's tag is its first word. */
final class MysqlCommitWatch {
    /** A packet's length, the number 0, the command for a query and perhaps its count of attributes, and a word. */
    private static final Pattern QUERY = Pattern.compile("...\0\3(?:\0\1)?([A-Za-z]+)", Pattern.DOTALL);

    private final List<String> tags = new ArrayList<>();
    private boolean inTransaction;
    private boolean committing;

    synchronized void asked(byte[] request, int length) {
        Matcher query = QUERY.matcher(new String(request, 0, Math.min(length, 32), US_ASCII));
        if (query.lookingAt()) {
            String tag = query.group(1).toUpperCase(Locale.ROOT);
            if (!inTransaction) {
                tags.clear();
            }
            tags.add(tag);
            committing = inTransaction ? tag.equals("COMMIT") : tag.matches("INSERT|UPDATE|DELETE");
            inTransaction = inTransaction ? !tag.matches("COMMIT|ROLLBACK") : tag.matches("START|BEGIN");
        }
    }

    /** The commit that the reply now arriving tells the client of, if any. */
    synchronized Optional<CommitWatch.Commit> answered() {
        boolean committed = committing;
        committing = false;
        return committed ? Optional.of(new CommitWatch.Commit(List.copyOf(tags), "")) : Optional.empty();
    }
}
