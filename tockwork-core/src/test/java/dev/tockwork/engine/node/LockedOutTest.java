package dev.tockwork.engine.node;

import static dev.tockwork.engine.node.Context.millis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LockedOutTest {
    private final LockedOut lockedOut = new LockedOut();
    private final Held one = new Held(1, 1, null, null);
    private final Held other = new Held(2, 1, null, null);

    @Test
    void outcomeQueuesOnlyOnceRetriesHaveHadTheirChance() {
        lockedOut.note(List.of(one), 0);

        assertThat(lockedOut.next(millis(99))).isEmpty();
        assertThat(lockedOut.next(millis(100))).contains(one);
    }

    @Test
    void nodeRestsForAsLongAsItWaitedInVain() {
        lockedOut.note(List.of(one, other), 0);

        lockedOut.stillLocked(List.of(one), false, millis(100), millis(2100));

        assertThat(lockedOut.next(millis(4099))).isEmpty();
        assertThat(lockedOut.next(millis(4100))).contains(other);
    }

    @Test
    void longWaitForAConnectionBringsNoLongerRest() {
        lockedOut.note(List.of(one, other), 0);

        lockedOut.stillLocked(List.of(one), false, millis(100), millis(30_000));

        assertThat(lockedOut.next(millis(32_000))).contains(other);
    }

    @Test
    void firingWaitsForTheLockThatItLacked() {
        Held firing = new Held(3, 1, "daily", null);
        lockedOut.note(List.of(firing), 0);

        lockedOut.stillLocked(List.of(firing), false, millis(100), millis(2100));
        assertThat(lockedOut.waitsForSchedule(firing)).isTrue();

        lockedOut.stillLocked(List.of(firing), true, millis(4200), millis(4201));
        assertThat(lockedOut.waitsForSchedule(firing)).isFalse();
    }

    @Test
    void waitThatSucceededNeedsNoRest() {
        lockedOut.note(List.of(one, other), 0);
        one.settled = true;

        lockedOut.stillLocked(List.of(one), false, millis(100), millis(2000));

        assertThat(lockedOut.next(millis(2000))).contains(other);
    }
}
