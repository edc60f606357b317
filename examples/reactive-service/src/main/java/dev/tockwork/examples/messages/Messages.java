package dev.tockwork.examples.messages;

import java.time.Duration;
import java.util.Objects;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Repository;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The table of messages. It has no "running" state and no lock: who works on what is Tockwork's business. */
@Repository
class Messages {
    private final DatabaseClient sql;

    Messages(DatabaseClient sql) {
        this.sql = sql;
    }

    Mono<Long> add(Message message) {
        return sql.sql("INSERT INTO messages (channel, recipient, body) VALUES ($1, $2, $3) RETURNING id")
                .bind(0, message.channel().name())
                .bind(1, message.recipient())
                .bind(2, message.body())
                .mapValue(Long.class)
                .one();
    }

    Mono<Message> unsent(long id) {
        return sql.sql("SELECT channel, recipient, body FROM messages WHERE id = $1 AND state <> 'sent'")
                .bind(0, id)
                .map(row -> new Message(
                        Message.Channel.valueOf(Objects.requireNonNull(row.get("channel", String.class))),
                        Objects.requireNonNull(row.get("recipient", String.class)),
                        Objects.requireNonNull(row.get("body", String.class))))
                .one();
    }

    /** Those that were tried longest ago, so that a few that always fail cannot hold up the rest. */
    Flux<Long> failed(Message.Channel channel, int limit) {
        return sql.sql("SELECT id FROM messages WHERE state = 'failed' AND channel = $1 ORDER BY tried_at LIMIT $2")
                .bind(0, channel.name())
                .bind(1, limit)
                .mapValue(Long.class)
                .all();
    }

    Mono<Void> tried(long id, boolean sent) {
        return sql.sql("UPDATE messages SET state = $2, tried_at = now() WHERE id = $1")
                .bind(0, id)
                .bind(1, sent ? "sent" : "failed")
                .then();
    }

    Mono<Long> deleteSent(Duration olderThan) {
        return sql.sql("DELETE FROM messages WHERE state = 'sent' AND tried_at < now() - $1 * interval '1 second'")
                .bind(0, olderThan.toSeconds())
                .fetch()
                .rowsUpdated();
    }
}
