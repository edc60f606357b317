package dev.tockwork.examples.messages;

import dev.tockwork.r2dbc.ReactiveClient;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class MessageController {
    private final Messages messages;
    private final ReactiveClient jobs;

    MessageController(Messages messages, ReactiveClient jobs) {
        this.messages = messages;
        this.jobs = jobs;
    }

    /** The message and its job are stored together or not at all. */
    @PostMapping("/messages")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Transactional
    public Mono<Long> accept(@RequestBody Message message) {
        return messages.add(message).delayUntil(id -> jobs.enqueue(MessageJobs.SEND.with(id)));
    }
}
