package dev.tockwork.testing;

/** A throw-away database server on loopback. It is removed on close, or when the JVM exits. */
public interface Server extends AutoCloseable {
    /** Creates an empty database and returns its JDBC URL, which includes the (super)user and has a query part. */
    String newDatabase();

    int port();

    @Override
    void close();
}
