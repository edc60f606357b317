package dev.tockwork.sql;

import dev.tockwork.spi.EdgeTable;
import dev.tockwork.spi.Lock;
import dev.tockwork.spi.Stages;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The table of edges. */
record SqlEdges(SqlTables sql) implements EdgeTable {
    private static final Columns<Edge> EDGE = new Columns<Edge>()
            .number("parent", Edge::parent)
            .text("state", edge -> SqlTables.word(edge.state()))
            .number("child", Edge::child)
            .flag("cancels", Edge::cancels)
            .text("name", Edge::name)
            .longText("result", Edge::result);

    @Override
    public CompletableFuture<Void> insert(Collection<Edge> edges) {
        return sql.query("edge.insert").each(EDGE, edges);
    }

    @Override
    public CompletableFuture<Void> delete(Collection<Edge> edges) {
        // To delete an edge that is not there would lock its gap.
        return (sql.onSnapshot() ? sql.query("edge.reserve").each(EDGE, edges) : Stages.done())
                .thenCompose(_ -> sql.query("edge.delete").each(EDGE, edges));
    }

    @Override
    public CompletableFuture<List<Edge>> open(Collection<Edge> notices, int limit) {
        return sql.query("edge.open").with("most", limit).each(EDGE, notices, SqlEdges::read);
    }

    @Override
    public CompletableFuture<List<Long>> unmet(Collection<Long> children) {
        return sql.onSnapshot()
                ? latest(children, State.OPEN, 1)
                        .thenApply(first -> first.stream().map(Edge::child).toList())
                : sql.query("edge.unmet").each(Columns.ID, children, row -> row.number("child"));
    }

    /** Only a locking read sees past the snapshot. Between two edges of our own, it locks no other child's gap. */
    private CompletableFuture<List<Edge>> latest(Collection<Long> children, State state, int limit) {
        List<Edge> fences = children.stream()
                .flatMap(
                        child -> Stream.of(0L, Long.MAX_VALUE).map(end -> new Edge(end, state, child, false, "", null)))
                .toList();
        return insert(fences)
                .thenCompose(_ -> sql.query("edge.lock_parents")
                        .with("state", SqlTables.word(state))
                        .with("most", limit)
                        .each(Columns.ID, children, SqlEdges::read))
                .thenCompose(
                        edges -> sql.query("edge.delete").each(EDGE, fences).thenApply(_ -> edges));
    }

    @Override
    public CompletableFuture<List<Edge>> met(long child) {
        return sql.query("edge.met").each(Columns.ID, List.of(child), SqlEdges::read);
    }

    @Override
    public CompletableFuture<Void> forget(Collection<Long> children) {
        if (sql.onSnapshot()) {
            return latest(children, State.MET, Integer.MAX_VALUE).thenCompose(this::delete);
        }
        return sql.statements().has("edge.forget")
                ? sql.query("edge.forget").each(Columns.ID, children)
                : sql.query("edge.met")
                        .each(Columns.ID, children, SqlEdges::read)
                        .thenCompose(this::delete);
    }

    @Override
    public CompletableFuture<List<Edge>> notices(int limit) {
        return sql.query("edge.notices").lock(Lock.SKIP).with("most", limit).list(SqlEdges::read);
    }

    static Edge read(Row row) {
        return new Edge(
                row.number("parent"),
                SqlTables.constant(State.class, row.text("state")),
                row.number("child"),
                row.flag("cancels"),
                row.text("name"),
                row.textOrNull("result"));
    }
}
