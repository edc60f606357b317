package dev.tockwork.engine.rules;

import dev.tockwork.Limit;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Micros;
import dev.tockwork.spi.SettingTable;
import dev.tockwork.spi.Stages;
import dev.tockwork.spi.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * How much of a type's cluster-wide concurrency and rate is in use. Nothing is written when a job ends: a job counts for
 * as long as its row has an owner, so a dead node's share comes back with its jobs.
 */
public final class Meter {
    private static final String PREFIX = "usage:";

    /** Starts are counted in about this many groups for each period. */
    private static final int GROUPS = 50;

    private static final long MOST_SLACK = 5_000_000;

    /** Starts that count against the rate until a time. */
    private record Group(long until, int starts) {}

    /** What one admission counted. */
    private record Spent(long admission, Group group) {}

    /** {@code latest} has each node's last admission, in case its reply is lost. */
    private record Stored(Set<Long> running, List<Group> groups, Map<Long, Spent> latest) {}

    /**
     * How many more jobs may start.
     *
     * @param more when the rate will next allow more, if that is what holds them
     */
    public record Permits(int count, @Nullable Long more) {}

    private final String type;
    private final Limit limit;
    private final long now;
    private final Set<Long> running = new LinkedHashSet<>();
    private final Set<Long> forgotten = new HashSet<>();
    private final List<Group> groups = new ArrayList<>();

    private final Map<Long, Spent> latest = new HashMap<>();

    private Meter(String type, Limit limit, long now) {
        this.type = type;
        this.limit = limit;
        this.now = now;
    }

    /** Whether starts under this limit have to be counted in the database. */
    public static boolean counts(Limit limit) {
        return limit.concurrency() != null || limit.rate() != null;
    }

    /** A look that takes no lock, and so is only a guide. */
    public static CompletableFuture<Permits> peek(Tables tables, String type, Limit limit) {
        return stored(tables, type, Lock.NONE)
                .thenCompose(stored -> of(tables, type, limit, stored.orElseGet(Meter::unused)))
                .thenApply(Meter::permits);
    }

    /** Empty if another transaction has it. */
    static CompletableFuture<Optional<Meter>> lock(Tables tables, String type, Limit limit) {
        return stored(tables, type, Lock.SKIP)
                .thenCompose(stored -> stored.isPresent() ? Stages.of(stored) : create(tables, type))
                .thenCompose(stored -> stored.isEmpty()
                        ? Stages.of(Optional.empty())
                        : of(tables, type, limit, stored.get()).thenApply(Optional::of));
    }

    private static CompletableFuture<Optional<Stored>> create(Tables tables, String type) {
        // Looking first, since an insert would wait for whoever has the row.
        return stored(tables, type, Lock.NONE)
                .thenCompose(locked -> locked.isPresent()
                        ? Stages.of(Optional.empty())
                        : tables.settings()
                                .insert(List.of(new SettingTable.Entry(PREFIX + type, null, Json.write(unused()))))
                                .thenApply(added -> added.stream().findAny().map(name -> unused())));
    }

    /** Locks it, waiting for whoever has it. */
    static CompletableFuture<?> await(Tables tables, String type) {
        return stored(tables, type, Lock.WAIT);
    }

    /** Counts these jobs as running. */
    static CompletableFuture<Void> restart(Tables tables, String type, List<Long> claimed) {
        return stored(tables, type, Lock.WAIT)
                .thenCompose(old -> tables.settings()
                        .put(
                                PREFIX + type,
                                Json.write(new Stored(
                                        Set.copyOf(claimed),
                                        old.map(Stored::groups).orElse(List.of()),
                                        old.map(Stored::latest).orElse(Map.of())))));
    }

    private static Stored unused() {
        return new Stored(Set.of(), List.of(), Map.of());
    }

    private static CompletableFuture<Optional<Stored>> stored(Tables tables, String type, Lock lock) {
        return tables.settings()
                .get(List.of(PREFIX + type), lock)
                .thenApply(found -> found.values().stream().findAny().map(json -> Json.read(json, Stored.class)));
    }

    private static CompletableFuture<Meter> of(Tables tables, String type, Limit limit, Stored stored) {
        return tables.jobs()
                .get(stored.running, Lock.NONE)
                .thenCompose(jobs -> tables.now().thenApply(now -> {
                    Meter meter = new Meter(type, limit, now);
                    jobs.stream().filter(job -> job.owner != null).forEach(job -> meter.running.add(job.id));
                    stored.groups.stream().filter(group -> group.until > now).forEach(meter.groups::add);
                    stored.latest.forEach((node, spent) -> {
                        if (spent.group.until > now) {
                            meter.latest.put(node, spent);
                        }
                    });
                    return meter;
                }));
    }

    /** A job that is back for another run, or whose admission is being repeated, does not count against itself. */
    void forget(long jobId) {
        if (running.remove(jobId)) {
            forgotten.add(jobId);
        }
    }

    /** Takes back what the node's last admission counted, if the node never heard its reply and so started none of it. */
    void undoUnanswered(Admissions.Terms terms) {
        Spent spent = latest.get(terms.node());
        if (spent != null && terms.unanswered().contains(spent.admission)) {
            latest.remove(terms.node());
            change(spent.group.until, -spent.group.starts);
        }
    }

    Permits permits() {
        Integer concurrency = limit.concurrency();
        Limit.Rate rate = limit.rate();
        int free = concurrency == null ? Integer.MAX_VALUE : Math.max(0, concurrency - running.size());
        int allowed = rate == null
                ? Integer.MAX_VALUE
                : Math.max(
                        0,
                        rate.starts() - groups.stream().mapToInt(Group::starts).sum());
        return new Permits(
                Math.min(free, allowed),
                allowed == 0
                        ? groups.stream().map(Group::until).min(Long::compare).orElse(null)
                        : null);
    }

    /** A job that starts too late has to ask again, and so a long period allows more than the least. */
    public static long slack(Limit.Rate rate, long least) {
        return Math.max(least, Math.min(MOST_SLACK, Micros.of(rate.period()) / 100));
    }

    /** Counts a job that will start within its {@link #slack}, or not at all. Returns its permit under the rate. */
    @Nullable
    Long take(long jobId, Admissions.Terms terms) {
        // A limit that this node has yet to hear of may be counting it.
        if (limit.concurrency() != null || forgotten.contains(jobId)) {
            running.add(jobId);
        }
        Limit.Rate rate = limit.rate();
        if (rate == null) {
            return null;
        }
        long until = now + slack(rate, terms.slack()) + Micros.of(rate.period());
        if (!change(until, 1)) {
            groups.add(new Group(until, 1));
        }
        Spent before = latest.get(terms.node());
        int starts = before != null && before.admission == terms.admission() ? before.group.starts : 0;
        latest.put(terms.node(), new Spent(terms.admission(), new Group(until, starts + 1)));
        return until;
    }

    /** Takes back permits whose jobs never started. Yields false if another transaction has the meter. */
    public static CompletableFuture<Boolean> refund(Tables tables, String type, Limit limit, List<Long> permits) {
        return lock(tables, type, limit)
                .thenCompose(found -> found.map(meter -> {
                            permits.stream()
                                    .filter(until -> until > meter.now)
                                    .forEach(until -> meter.change(until, -1));

                            return meter.write(tables).thenApply(_ -> true);
                        })
                        .orElse(Stages.of(false)));
    }

    /** Changes the count of the group that a permit belongs to, if there is one. */
    private boolean change(long until, int starts) {
        Limit.Rate rate = limit.rate();
        long width = rate == null ? 1 : Micros.of(rate.period()) / GROUPS;
        for (int i = groups.size() - 1; i >= 0; i--) {
            Group group = groups.get(i);
            if (group.until / width == until / width) {
                groups.set(i, new Group(Math.max(until, group.until), group.starts + starts));
                groups.removeIf(each -> each.starts <= 0);
                return true;
            }
        }
        return false;
    }

    CompletableFuture<Void> write(Tables tables) {
        return tables.settings().put(PREFIX + type, Json.write(new Stored(running, groups, latest)));
    }
}
