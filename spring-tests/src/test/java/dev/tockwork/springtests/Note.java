package dev.tockwork.springtests;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Note {
    static final String DDL = "CREATE TABLE note (id text PRIMARY KEY)";

    @Id
    String id;

    Note() {}

    Note(String id) {
        this.id = id;
    }
}
