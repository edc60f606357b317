package dev.tockwork.web.json;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the word that was meant. */
public final class Spelling {
    private Spelling() {}

    /** Suggests the nearest of the known words, or else lists them. */
    public static String hint(String word, Collection<String> known) {
        return nearest(word, known)
                .map(nearest -> "did you mean '" + nearest + "'?")
                .orElseGet(() -> known.isEmpty() ? "none is expected" : "the choices are " + String.join(", ", known));
    }

    static Optional<String> nearest(String word, Collection<String> known) {
        String typed = plain(word);
        int most = typed.length() < 6 ? 1 : 2;
        return known.stream()
                .filter(other -> Math.abs(plain(other).length() - typed.length()) <= most)
                .filter(other -> distance(typed, plain(other)) <= most)
                .min(Comparator.comparingInt(other -> distance(typed, plain(other))));
    }

    /** Without letter case and word separators. */
    static String plain(String word) {
        return word.strip().replace("-", "").replace("_", "").replace(" ", "").toLowerCase(Locale.ROOT);
    }

    /** Counts insertions, deletions, changes and swaps of neighbours. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
                cost[i][j] = Math.min(cost[i - 1][j - 1] + change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
