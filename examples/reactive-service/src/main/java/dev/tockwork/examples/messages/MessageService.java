package dev.tockwork.examples.messages;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Any number of replicas may run on one database. */
@SpringBootApplication
public class MessageService {
    public static void main(String[] args) {
        SpringApplication.run(MessageService.class, args);
    }
}
