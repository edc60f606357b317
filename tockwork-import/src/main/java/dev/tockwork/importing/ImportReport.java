package dev.tockwork.importing;

import java.util.List;

/**
 * What became of each row, or would in a dry run. {@link #toString()} is the text to show.
 *
 * @param source names the old tables
 * @param signsOfLife what suggests that old nodes still run
 */
public record ImportReport(String source, List<Row> rows, List<String> signsOfLife) {
    private static final int SHOWN = 50;

    public ImportReport {
        rows = List.copyOf(rows);
        signsOfLife = List.copyOf(signsOfLife);
    }

    /**
     * A row of the old tables.
     *
     * @param name what {@link Import#skip} takes
     * @param detail its next firing, or the reason for its status
     */
    public record Row(String name, Status status, String detail) {}

    /** What becomes of a row. */
    public enum Status {
        /** It cannot be converted, and stops the import. */
        PROBLEM("cannot be converted"),
        /** Imported but not firing, because the old scheduler had given up on it. */
        HELD("held"),
        /** Left behind for good, on request. */
        SKIPPED("skipped"),
        /** The old scheduler would not have run it again either. */
        FINISHED("finished"),
        MOVED("moved"),
        /** An earlier import has dealt with it. */
        EARLIER("dealt with earlier");

        private final String words;

        Status(String words) {
            this.words = words;
        }
    }

    /** Whether every row can be converted or is skipped. */
    public boolean ok() {
        return rows(Status.PROBLEM).isEmpty();
    }

    public List<Row> rows(Status status) {
        return rows.stream().filter(row -> row.status == status).toList();
    }

    /** Lists every row that needs attention, and the first few of the others. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(source + ": " + rows.size() + (rows.size() == 1 ? " row" : " rows"));
        for (Status status : Status.values()) {
            List<Row> some = rows(status);
            if (!some.isEmpty()) {
                text.append("\n").append(some.size()).append(" ").append(status.words);
                int shown = switch (status) {
                    case PROBLEM, HELD, SKIPPED -> some.size();
                    case FINISHED, MOVED -> Math.min(some.size(), SHOWN);
                    case EARLIER -> 0;
                };
                some.subList(0, shown).forEach(row -> text.append("\n  " + row.name + "  " + row.detail));
                if (shown > 0 && shown < some.size()) {
                    text.append("\n  and ").append(some.size() - shown).append(" more");
                }
            }
        }
        if (!signsOfLife.isEmpty()) {
            text.append("\nOld nodes may still run, and must be stopped before the import:");
            signsOfLife.forEach(sign -> text.append("\n  ").append(sign));
        }
        return text.toString();
    }
}
