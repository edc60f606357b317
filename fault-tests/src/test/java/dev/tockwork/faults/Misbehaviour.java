package dev.tockwork.faults;

import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.checker.Kind;
import dev.tockwork.checker.Trace.End;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The handler of the jobs that are themselves the fault. */
record Misbehaviour(Notebook notebook, Application<?> application) {
    static final Set<Kind> KINDS = Set.of(Kind.HALTING, Kind.HANGING, Kind.GLUTTON, Kind.GREEDY);
    static final int HALT_STATUS = 66;

    /** Printed with a job's name if it ended while still waiting for the pool. */
    static final String EXHAUSTED = "the pool had nothing more for ";

    /** A full heap can cost the node its lease, and then the job's next run is its first attempt again. */
    private static final Set<String> GORGED = ConcurrentHashMap.newKeySet();

    Outcome handle(Work work, Run run) throws Exception {
        Notebook.Note note = notebook.begin(work, run);
        Kind kind = note.trace.kind();
        if (kind == Kind.HALTING) {
            Thread.sleep(work.millis());
            Runtime.getRuntime().halt(HALT_STATUS);
        } else if (kind == Kind.GREEDY) {
            exhaustPool(note);
        } else if (run.attempt() == 1 && kind == Kind.HANGING) {
            run.onCancel(() -> note.end(End.FAILED));
            new CompletableFuture<>().join();
        } else if (kind == Kind.GLUTTON && GORGED.add(work.name())) {
            try {
                fillHeap();
            } finally {
                note.end(End.FAILED);
            }
        }
        note.end(End.DONE);
        return Outcome.done();
    }

    /** The requests that must wait take whatever others give back. */
    private void exhaustPool(Notebook.Note note) throws Exception {
        List<CompletableFuture<Runnable>> requests = Stream.generate(application::borrow)
                .limit(Application.POOL_SIZE)
                .toList();
        try {
            note.work(0);
            if (!requests.stream().allMatch(CompletableFuture::isDone)) {
                System.out.println(EXHAUSTED + note.trace.name());
            }
        } finally {
            requests.forEach(request -> request.thenAccept(Runnable::run));
        }
    }

    /** In small pieces, so that for a moment no other thread can allocate either. */
    private static void fillHeap() {
        List<byte[]> hoard = new ArrayList<>(1 << 16);
        while (hoard.size() < Integer.MAX_VALUE) {
            hoard.add(new byte[16_384]);
        }
    }
}
