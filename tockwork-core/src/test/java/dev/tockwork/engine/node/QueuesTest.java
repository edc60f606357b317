package dev.tockwork.engine.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.spi.Claim;
import dev.tockwork.spi.Hint;
import dev.tockwork.spi.NodeStore;
import dev.tockwork.spi.Stages;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueuesTest {
    private static final long NOW = 1_000_000_000;

    private final Queues queues = new Queues(
            Map.of(
                    "a",
                    kind(JobType.of("a")),
                    "b",
                    kind(JobType.of("b")),
                    "once",
                    kind(JobType.of("once").atMostOnce())),
            Set.of("x"));

    @Test
    void typesOfOnePriorityShareTheRoom() {
        hint("a", 0, NOW);
        hint("b", 0, NOW);

        assertThat(plan(9)).containsExactly("a 5", "b 4");
    }

    @Test
    void aBacklogHasTheNextClaimToItselfWhenTricklesLeaveTheirSharesUnused() {
        hint("a", 0, NOW);
        hint("b", 0, NOW);
        hint("once", 0, NOW);
        reply(queues.plan(NOW, room(100, 9)), 3);
        hint("b", 0, NOW);
        hint("once", 0, NOW);

        List<Claim.Part> alone = queues.plan(NOW, room(100, 9));
        assertThat(alone).extracting(Claim.Part::type, Claim.Part::limit).containsExactly(tuple("a", 100));
        reply(alone, 100);
        assertThat(plan(9)).containsExactly("b 3", "once 3", "a 3");
    }

    @Test
    void theClaimThatIsOwedGoesToTheTagThatWantedMoreAndLetsNoLowerPriorityAhead() {
        hint("a", 5, NOW);
        queues.note(new Hint("a", "x", 5, NOW, true), NOW);
        hint("b", 5, NOW);
        hint("once", 0, NOW);
        claim(10, 5);

        List<Claim.Part> owed = queues.plan(NOW, room(10, 10));
        assertThat(owed).extracting(Claim.Part::type, Claim.Part::tag).containsExactly(tuple("a", ""));
        reply(owed, 1);
        assertThat(queues.plan(NOW, room(10, 10))).extracting(Claim.Part::tag).containsExactly("x");
    }

    @Test
    void tricklesAloneNeverWaitForEachOther() {
        hint("a", 0, NOW);
        hint("b", 0, NOW);
        claim(10, 2);
        hint("a", 0, NOW);
        hint("b", 0, NOW);

        assertThat(plan(10)).containsExactly("a 5", "b 5");
    }

    @Test
    void typesTakeTurnsWhenThereIsRoomForOne() {
        hint("a", 0, NOW);
        hint("b", 0, NOW);

        assertThat(List.of(claim(1, 1), claim(1, 1), claim(1, 1))).containsExactly("a", "b", "a");
    }

    @Test
    void aHigherPriorityGoesFirstForAsLongAsItFillsTheRoom() {
        hint("a", 0, NOW);
        hint("b", 5, NOW);

        assertThat(List.of(claim(2, 2), claim(2, 2), claim(2, 1), claim(2, 2))).containsExactly("b", "b", "b", "a");
    }

    @Test
    void aTrickleOfHigherPriorityJobsDoesNotStarveTheRest() {
        hint("a", 0, NOW);
        hint("b", 5, NOW);
        claim(10, 1);
        hint("b", 5, NOW);

        assertThat(List.of(claim(10, 10), claim(10, 1))).containsExactly("a", "b");
    }

    @Test
    void aClaimGoesOnFromTheLastUntilAHintRewindsIt() {
        hint("a", 0, NOW - 50);
        claim(3, 3);
        assertThat(queues.plan(NOW, room(3, 3)).get(0))
                .extracting(Claim.Part::fromDueAt, Claim.Part::fromId)
                .containsExactly(NOW, 4L);

        hint("a", 0, NOW - 70);
        assertThat(queues.plan(NOW, room(3, 3)).get(0).fromDueAt()).isEqualTo(NOW - 70);
    }

    @Test
    void jobsAreClaimedAheadUnlessTheyRunAtMostOnce() {
        hint("a", 0, NOW + 10_000);
        hint("once", 0, NOW + 10_000);

        assertThat(plan(10)).containsExactly("a 10");
        assertThat(queues.nextAfter(NOW)).isEqualTo(NOW + 10_000);
    }

    @Test
    void anAtMostOnceTypeLimitsTheClaimToFreeSlots() {
        hint("a", 0, NOW);
        hint("once", 0, NOW);

        assertThat(queues.plan(NOW, room(100, 0))).isEmpty();
        assertThat(queues.plan(NOW, room(100, 4))).extracting(Claim.Part::limit).containsExactly(2, 2);
    }

    @Test
    void anUncommittedJobIsLookedForAtDoublingIntervalsAndThenLeftToPolling() {
        queues.note(new Hint("a", "", 0, NOW, false), NOW);
        List<Long> looks = new ArrayList<>();

        for (long now = queues.nextAfter(NOW); now != Long.MAX_VALUE; now = queues.nextAfter(now)) {
            looks.add((now - NOW) / 1000);
            reply(queues.plan(now, room(1, 1)), 0);
        }

        assertThat(looks).containsExactly(2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L, 512L);
    }

    @Test
    void aSurveyReplacesWhatWasBelieved() {
        hint("a", 0, NOW);
        hint("unhandled", 0, NOW);

        queues.surveyed(List.of(new NodeStore.Head("b", "", 0, NOW, 7)));

        assertThat(plan(4)).containsExactly("b 4");
    }

    private void hint(String type, int priority, long dueAt) {
        queues.note(new Hint(type, "", priority, dueAt, true), NOW);
    }

    private List<String> plan(int room) {
        return queues.plan(NOW, room(room, room)).stream()
                .map(part -> part.type() + " " + part.limit())
                .toList();
    }

    /** Claims, is given this many jobs for the first part, and returns that part's type. */
    private String claim(int room, int given) {
        List<Claim.Part> parts = queues.plan(NOW, room(room, room));
        reply(parts, given);
        return parts.get(0).type();
    }

    private void reply(List<Claim.Part> parts, int given) {
        List<Claim.Claimed> jobs = IntStream.rangeClosed(1, given)
                .mapToObj(
                        id -> new Claim.Claimed(0, id, 1, NOW, null, "null", "", 0, null, null, null, null, null, null))
                .toList();
        queues.claimed(new Claim(1, 1, 1, parts, 1000), new Claim.Reply(NOW, jobs, Map.of(), false));
    }

    private static Queues.Room room(int total, int free) {
        return new Queues.Room() {
            @Override
            public int total(boolean freeSlotsOnly) {
                return freeSlotsOnly ? free : total;
            }

            @Override
            public int of(Kind kind) {
                return Integer.MAX_VALUE;
            }
        };
    }

    private static Kind kind(JobType<Void> type) {
        return new Kind(new Binding.Plain<>(type, (payload, run) -> Stages.of(Outcome.done())));
    }

    @Test
    void anEmptiedPriorityGoesFirstAgainOnceNothingWaitsBelowIt() {
        hint("b", 5, NOW);
        claim(10, 1);
        assertThat(plan(10)).isEmpty();

        hint("a", 0, NOW);
        hint("b", 5, NOW);

        assertThat(plan(10)).containsExactly("b 10");
    }

    @Test
    void aLowerPriorityIsNotFetchedAheadOfATypeThatFillsTheNode() {
        hint("a", 0, NOW);
        hint("b", 5, NOW);

        assertThat(queues.plan(NOW, new Queues.Room() {
                    @Override
                    public int total(boolean freeSlotsOnly) {
                        return 10;
                    }

                    @Override
                    public int of(Kind kind) {
                        return kind.type.name().equals("b") ? FULL : 10;
                    }
                }))
                .isEmpty();
    }
}
