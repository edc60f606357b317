package dev.tockwork.engine.node;

/** The jobs of one type and tag. */
record Route(Kind kind, String tag) {}
