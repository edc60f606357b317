package dev.tockwork.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Follows what a PostgreSQL server says on one connection, and notices each commit. */
final class CommitWatch {
    private static final int DATA_ROW = 'D';
    private static final int COMMAND_COMPLETE = 'C';
    private static final int ERROR = 'E';
    private static final int READY_FOR_QUERY = 'Z';

    /** What the server sent during a transaction that committed. */
    record Commit(List<String> tags, String rows) {}

    private final List<String> tags = new ArrayList<>();
    private final StringBuilder rows = new StringBuilder();

    /** The commit that this message tells the client of, if any. */
    Optional<Commit> committedBy(int type, byte[] body) {
        if (type == DATA_ROW) {
            rows.append(new String(body, US_ASCII));
        } else if (type == COMMAND_COMPLETE) {
            String tag = new String(body, 0, body.length - 1, US_ASCII);
            tags.add(tag);
            if (tag.equals("COMMIT")) {
                return commit();
            }
            if (tag.equals("ROLLBACK")) {
                forget();
            }
        } else if (type == ERROR) {
            forget();
        } else if (type == READY_FOR_QUERY && body[0] == 'I' && !tags.isEmpty()) {
            return commit(); // Autocommit has no COMMIT tag: the connection just becomes idle.
        }
        return Optional.empty();
    }

    private Optional<Commit> commit() {
        Commit commit = new Commit(List.copyOf(tags), rows.toString());
        forget();
        return Optional.of(commit);
    }

    private void forget() {
        tags.clear();
        rows.setLength(0);
    }
}
