package dev.tockwork.bench.contestants;

import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.SplittableRandom;

/**
 * What every job carries.
 *
 * @param micros when the job is due or was enqueued, since the epoch
 * @param fill random text, so that the database cannot compress a large payload away
 */
public record Payload(int id, long micros, String fill) implements Serializable {
    public static final int USUAL_BYTES = 100;

    private static final int JSON_WITHOUT_FILL = "{'id':123456,'micros':1234567890123456,'fill':''}".length();

    /** A payload of about this many bytes of JSON. */
    public static Payload of(int id, Instant time, int bytes) {
        int length = bytes - JSON_WITHOUT_FILL;
        byte[] random = new byte[length];
        new SplittableRandom(id).nextBytes(random);
        String fill = Base64.getEncoder().encodeToString(random).substring(0, length);
        return new Payload(id, ChronoUnit.MICROS.between(Instant.EPOCH, time), fill);
    }

    public static Payload now(int id) {
        return of(id, Instant.now(), USUAL_BYTES);
    }

    public Instant time() {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public String key() {
        return "job-" + id;
    }
}
