package dev.tockwork.engine.node;

/** Judges how many jobs will start in the next 100 ms, from how those before them went. */
final class Pace {
    static final long HORIZON_NANOS = Context.millis(100);

    /** Over fewer claims than this, a node that mostly waits for them would take itself for slow, and stay so. */
    private static final int CLAIMS_REMEMBERED = 5;

    private static final long LONGEST_MEMORY_NANOS = Context.millis(1000);

    /** Runs that ended, fading over the horizon or a few slow claims: so about as many as end within that time. */
    private double recent;

    private long updatedNanos;
    private double meanNanos = -1;
    private long memoryNanos = HORIZON_NANOS;

    void ended(long runNanos, long nanos) {
        fade(nanos);
        recent++;
        meanNanos = meanNanos < 0 ? runNanos : meanNanos + (runNanos - meanNanos) / 16;
    }

    /** The second bound keeps slow jobs that happen to end together from looking fast. */
    int ahead(int slots, long nanos, long claimNanos) {
        memoryNanos = Math.clamp(CLAIMS_REMEMBERED * claimNanos, HORIZON_NANOS, LONGEST_MEMORY_NANOS);
        fade(nanos);
        return (int) Math.min(recent, slots * (double) HORIZON_NANOS / Math.max(1, meanNanos));
    }

    private void fade(long nanos) {
        if (recent > 0 && nanos != updatedNanos) {
            recent *= Math.exp((updatedNanos - nanos) / (double) memoryNanos);
        }
        updatedNanos = nanos;
    }
}
