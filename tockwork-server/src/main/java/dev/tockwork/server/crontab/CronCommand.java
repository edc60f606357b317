package dev.tockwork.server.crontab;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The part of a crontab's line after its times. Cron ends the shell's text at the first bare %, and gives the rest to
 * the command as input, with a line break for each further %.
 *
 * @param input empty if there is none
 */
record CronCommand(String script, String input) {
    private static final Set<String> PREPARATIONS =
            Set.of("cd", "test", "[", ".", "source", "export", "sleep", "command");
    private static final String WRAPPERS =
            "(ba|da|z)?sh|python[\\d.]*|php[\\d.]*|perl|ruby|node|nice|ionice|nohup|env|sudo|timeout|flock|chronic";

    static CronCommand parse(String text) {
        StringBuilder script = new StringBuilder();
        StringBuilder input = new StringBuilder();
        boolean inInput = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            StringBuilder part = inInput ? input : script;
            if (c == '\\' && i + 1 < text.length()) {
                char escaped = text.charAt(++i);
                part.append(escaped == '%' ? "%" : "\\" + escaped);
            } else if (c != '%') {
                part.append(c);
            } else if (inInput) {
                input.append('\n');
            } else {
                inInput = true;
            }
        }
        if (!input.isEmpty() && input.charAt(input.length() - 1) != '\n') {
            input.append('\n');
        }
        return new CronCommand(script.toString().strip(), input.toString());
    }

    /** That of the first program that does more than prepare for another. */
    String name() {
        return Stream.of(script.split("&&|\\|\\||[;|(){}]"))
                .map(step -> List.of(step.strip().split("\\s+", -1)))
                .filter(words -> !PREPARATIONS.contains(words.get(0)))
                .flatMap(List::stream)
                .filter(word -> !word.matches("-.*|\\d+\\w?|\\w+=.*|.*\\.lock"))
                .map(word -> word.substring(word.lastIndexOf('/') + 1))
                .filter(program -> !program.matches(WRAPPERS))
                .map(program -> program.replaceFirst("\\.\\w{1,4}$", "").replaceAll("[^\\p{L}\\p{M}\\p{N}_-]", ""))
                .filter(name -> !name.isEmpty() && name.length() <= 60)
                .findFirst()
                .orElse("job");
    }
}
