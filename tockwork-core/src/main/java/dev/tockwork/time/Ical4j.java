package dev.tockwork.time;

/** Guards the way into the classes that need the optional ical4j: {@link RruleParser}, {@link RruleDays}, {@link IcsFile}. */
final class Ical4j {
    private Ical4j() {}

    static void require(String feature) {
        try {
            Class.forName("net.fortuna.ical4j.model.Recur", false, Ical4j.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(feature + " needs the optional dependency org.mnode.ical4j:ical4j", e);
        }
    }
}
