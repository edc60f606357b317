package dev.tockwork.quartz;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.quartz.JobKey;
import org.quartz.TriggerKey;
import org.quartz.utils.Key;

/** What one scheduler's things are called in Tockwork's tables. */
final class Names {
    /** Three parts fit in an entry's name, and one in a job type. */
    private static final int MAX_PART = 180;

    private static final int MAX_KEY = 200;
    private static final int DIGEST_BYTES = 16;

    private final String scheduler;
    private final String jobs;
    private final String triggers;
    private final String pauses;

    Names(String scheduler) {
        this.scheduler = part(scheduler);
        jobs = under("job");
        triggers = under("trigger");
        pauses = under("paused");
    }

    String type() {
        return "quartz:" + scheduler;
    }

    String jobs() {
        return jobs;
    }

    String triggers() {
        return triggers;
    }

    String calendars() {
        return under("calendar");
    }

    String pauses() {
        return pauses;
    }

    String job(JobKey key) {
        return keyed(jobs(), key);
    }

    String trigger(TriggerKey key) {
        return keyed(triggers(), key);
    }

    String calendar(String name) {
        return calendars() + part(name);
    }

    String pause(String group) {
        return pauses() + part(group);
    }

    /** The entry that exists while a run of this job holds its exclusion. */
    String running(JobKey key) {
        return keyed(under("running"), key);
    }

    String exclusion(JobKey key) {
        return shorten(job(key), MAX_KEY);
    }

    /** The key that people see on a firing. */
    static String label(JobKey job, TriggerKey trigger) {
        return shorten(escape(job + " by " + trigger, false), MAX_KEY);
    }

    /** The prefix of a group's jobs or triggers. */
    static String group(String kind, String group) {
        return kind + part(group) + "/";
    }

    private String under(String kind) {
        return "quartz/" + scheduler + "/" + kind + "/";
    }

    private static String keyed(String kind, Key<?> key) {
        return kind + part(key.getGroup()) + "/" + part(key.getName());
    }

    private static String part(String text) {
        return shorten(escape(text, true), MAX_PART);
    }

    /** Leaves only what every database can store. A part also loses the separator, and stays unlike all others. */
    private static String escape(String text, boolean part) {
        int plain = 0;
        while (plain < text.length() && isPlain(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (Character.getType(c) == Character.SURROGATE) {
                escaped.append("%u").append(HexFormat.of().toHexDigits((char) c));
            } else if (Character.isISOControl(c) || (part && (c == '/' || c == '%'))) {
                escaped.append('%').append(HexFormat.of().toHexDigits((byte) c));
            } else {
                escaped.appendCodePoint(c);
            }
        }
        return escaped.toString();
    }

    private static boolean isPlain(char c) {
        return c >= ' ' && c <= '~' && c != '/' && c != '%';
    }

    private static String shorten(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        int kept = most - 2 * DIGEST_BYTES - 2;
        if (Character.isLowSurrogate(text.charAt(kept))) {
            kept--;
        }
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return text.substring(0, kept) + "%~" + HexFormat.of().formatHex(digest, 0, DIGEST_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new LinkageError("Every JVM has SHA-256", e);
        }
    }
}
