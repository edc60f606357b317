package dev.tockwork.engine;

import dev.tockwork.Results;
import dev.tockwork.spi.EdgeTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The results that a job's met edges hold. */
record ParentResults(List<EdgeTable.Edge> edges, Payloads payloads) implements Results {
    @Override
    public <R> Optional<R> of(String parent, Class<R> type) {
        return read(edges.stream().filter(edge -> edge.name().equals(parent)), type)
                .findFirst();
    }

    @Override
    public <R> List<R> all(Class<R> type) {
        return read(edges.stream(), type).toList();
    }

    private <R> Stream<R> read(Stream<EdgeTable.Edge> chosen, Class<R> type) {
        return chosen.filter(edge -> edge.result() != null).map(edge -> {
            try {
                return Objects.requireNonNull(type.cast(payloads.decode(Objects.requireNonNull(edge.result()), type)));
            } catch (Exception e) {
                throw new IllegalStateException("The result of '" + edge.name() + "' is not a " + type.getName(), e);
            }
        });
    }
}
