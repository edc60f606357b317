package dev.tockwork.server.file;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The mistakes in a file. Its message has one on each line, in the form that editors can jump to. */
public final class FileErrors extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int MOST = 20;
    private static final int LONGEST = 500;

    /** A mistake on a line, counted from 1. Line 0 is the file as a whole. */
    public record Problem(int line, String message) {
        public Problem {
            message = message.replaceAll("\\R", " ");
            // The middle of a long message is the user's own text.
            if (message.length() > LONGEST) {
                message = message.substring(0, LONGEST / 2) + "..." + message.substring(message.length() - LONGEST / 2);
            }
        }
    }

    private final transient Path file;
    private final transient List<Problem> problems;

    public FileErrors(Path file, List<Problem> problems) {
        this.file = file;
        this.problems = problems.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Problem::line))
                .toList();
    }

    public FileErrors(Path file, int line, String message) {
        this(file, List.of(new Problem(line, message)));
    }

    public List<Problem> problems() {
        return problems;
    }

    @Override
    public String getMessage() {
        return problems.stream()
                        .limit(MOST)
                        .map(problem -> file + (problem.line > 0 ? ":" + problem.line : "") + ": " + problem.message)
                        .collect(Collectors.joining("\n"))
                + (problems.size() > MOST ? "\n... and " + (problems.size() - MOST) + " more" : "");
    }
}
