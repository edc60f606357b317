package dev.tockwork.server.work;

import java.io.OutputStream;
import java.util.Arrays;

/** Keeps a bounded part of a stream of any length, for the history. */
final class Capture extends OutputStream {
    /** Even as three bytes of JSON for each, this fits a run's result. */
    static final int LIMIT = 4096;

    /** Which end of a long stream to keep. */
    enum Keep {
        START,
        END
    }

    private final Keep keep;
    private final Secrets secrets;

    /** Longer than the limit by a secret, so that one that lies across the cut is still recognised. */
    private final byte[] buffer;

    private int size;
    private long total;

    Capture(Keep keep, Secrets secrets) {
        this.keep = keep;
        this.secrets = secrets;
        buffer = new byte[LIMIT + secrets.longest()];
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        total += length;
        int taken = Math.min(length, keep == Keep.START ? buffer.length - size : buffer.length);
        int dropped = Math.max(0, size + taken - buffer.length);
        System.arraycopy(buffer, dropped, buffer, 0, size - dropped);
        System.arraycopy(bytes, keep == Keep.START ? offset : offset + length - taken, buffer, size - dropped, taken);
        size += taken - dropped;
    }

    /** What was kept, without secrets, terminal colours or control characters. */
    synchronized String text() {
        int from = keep == Keep.START ? 0 : Math.max(0, size - LIMIT);
        String text = secrets.mask(Arrays.copyOf(buffer, size), from, Math.min(size, from + LIMIT))
                .replaceAll("\\e\\[[0-9;]*[A-Za-z]", "")
                .replaceAll("\r\n?", "\n")
                .replaceAll("[\\p{Cc}&&[^\n\t]]", "\uFFFD")
                .stripTrailing();
        // Taking out colours may have joined a secret's halves. Masking a short one lengthens the text.
        text = secrets.mask(text);
        text = text.substring(0, Math.min(text.length(), LIMIT));
        if (total <= LIMIT) {
            return text;
        }
        String note = "[" + (total - LIMIT) + " bytes left out]";
        return keep == Keep.START ? text + "\n" + note : note + "\n" + text;
    }

    /** A failure's reason: the summary on the first line, which is what logs show and failures are grouped by. */
    String after(String summary) {
        return (summary + "\n" + text()).stripTrailing();
    }
}
