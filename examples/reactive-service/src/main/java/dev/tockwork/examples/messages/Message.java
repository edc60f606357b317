package dev.tockwork.examples.messages;

record Message(Channel channel, String recipient, String body) {
    enum Channel {
        EMAIL,
        TEXT
    }

    Message {
        if (channel == null || recipient == null || body == null) {
            throw new IllegalArgumentException("A message needs a channel, a recipient and a body");
        }
    }
}
