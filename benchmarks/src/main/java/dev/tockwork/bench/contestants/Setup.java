package dev.tockwork.bench.contestants;

import com.zaxxer.hikari.HikariDataSource;
import java.time.LocalTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What a scenario asks of a contestant. Jobs are dealt over the {@code types} in turn, and all share one handler. */
public record Setup(String url, Tuning tuning, int types, Consumer<Payload> handler) {
    HikariDataSource newPool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(10);
        return pool;
    }

    <T> List<T> mapTypes(Function<String, T> fromName) {
        return IntStream.range(0, types)
                .mapToObj(i -> fromName.apply("type-" + i))
                .toList();
    }

    int typeOf(Payload payload) {
        return payload.id() % types;
    }

    static String dailyCron(LocalTime time) {
        return "%d %d %d * * *".formatted(time.getSecond(), time.getMinute(), time.getHour());
    }
}
