package dev.tockwork.examples.messages;

import dev.tockwork.JobType;
import dev.tockwork.Run;
import dev.tockwork.spring.JobHandler;
import dev.tockwork.spring.Recurring;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Component
class MessageJobs {
    static final JobType<Long> SEND = JobType.of("send-message", Long.class);

    private static final Logger LOG = LoggerFactory.getLogger(MessageJobs.class);
    private static final int BATCH = 100;

    private final Messages messages;
    private final WebClient gateway;

    MessageJobs(Messages messages, @Value("${messages.gateway}") String gatewayUrl) {
        this.messages = messages;
        gateway = WebClient.create(gatewayUrl);
    }

    /** A replica may die between the gateway's answer and our note of it, so the gateway gets a key to spot repeats. */
    @JobHandler(value = "send-message", timeout = "1m")
    Mono<Void> send(long id) {
        return messages.unsent(id)
                .flatMap(message -> gateway.post()
                        .header("Idempotency-Key", Long.toString(id))
                        .bodyValue(message)
                        .retrieve()
                        .toBodilessEntity()
                        .thenReturn(true)
                        .onErrorReturn(WebClientException.class, false))
                .flatMap(sent -> messages.tried(id, sent));
    }

    @Recurring(name = "resend-emails", cron = "${messages.emails.cron}", timeout = "${messages.emails.timeout}")
    Flux<Void> resendEmails() {
        return resend(Message.Channel.EMAIL);
    }

    @Recurring(name = "resend-texts", cron = "${messages.texts.cron}", timeout = "${messages.texts.timeout}")
    Flux<Void> resendTexts() {
        return resend(Message.Channel.TEXT);
    }

    private Flux<Void> resend(Message.Channel channel) {
        // Read to the end first, so that no connection is held while the gateway is slow.
        return messages.failed(channel, BATCH)
                .collectList()
                .flatMapIterable(ids -> ids)
                .concatMap(this::send);
    }

    @Recurring(name = "purge-messages", cron = "${messages.purge.cron}", transactional = true)
    Mono<Long> purge(Run run) {
        return messages.deleteSent(Duration.ofDays(30))
                .doOnNext(count -> LOG.info(
                        "Purged {} messages for the firing of {}",
                        count,
                        run.firing().orElseThrow().scheduledAt()));
    }
}
