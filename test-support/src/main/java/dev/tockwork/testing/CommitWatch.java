package dev.tockwork.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;

/** Follows what a PostgreSQL server says on one connection, and notices each commit. */
final class CommitWatch {
    private static final int COMMAND_COMPLETE = 'C';
    private static final int ERROR = 'E';
    private static final int READY_FOR_QUERY = 'Z';

    private final List<String> tags = new ArrayList<>();

    /** If this message tells the client of a commit, returns that transaction's command tags; otherwise none. */
    List<String> committedBy(int type, byte[] body) {
        if (type == COMMAND_COMPLETE) {
            String tag = new String(body, 0, body.length - 1, US_ASCII);
            tags.add(tag);
            if (tag.equals("COMMIT")) {
                return takeTags();
            }
            if (tag.equals("ROLLBACK")) {
                tags.clear();
            }
        } else if (type == ERROR) {
            tags.clear();
        } else if (type == READY_FOR_QUERY && body[0] == 'I') {
            return takeTags(); // Autocommit has no COMMIT tag: the connection just becomes idle.
        }
        return List.of();
    }

    private List<String> takeTags() {
        List<String> taken = List.copyOf(tags);
        tags.clear();
        return taken;
    }
}
