package dev.tockwork.bench.harness;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A loopback proxy that counts the statements sent to PostgreSQL. The JDBC driver sends one Execute or Query message
 * for each, so BEGIN, SET, COMMIT and a pool's validation count too. The connection must not be encrypted.
 */
public final class StatementCounter implements AutoCloseable {
    private final URI server;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong statements = new AtomicLong();

    public StatementCounter(String url) throws IOException {
        server = URI.create(url.substring("jdbc:".length()));
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> forward(client));
            }
        });
    }

    /** The URL of the same database, through this proxy. */
    public String url() {
        return "jdbc:postgresql://localhost:%d%s?%ssslmode=disable&gssEncMode=disable"
                .formatted(
                        listener.getLocalPort(),
                        server.getRawPath(),
                        server.getRawQuery() == null ? "" : server.getRawQuery() + "&");
    }

    public long count() {
        return statements.get();
    }

    private boolean forward(Socket client) throws IOException {
        try (client;
                Socket upstream = new Socket()) {
            upstream.connect(new InetSocketAddress(server.getHost(), server.getPort() < 0 ? 5432 : server.getPort()));
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
            threads.submit(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
            DataInputStream in = new DataInputStream(client.getInputStream());
            DataOutputStream out = new DataOutputStream(upstream.getOutputStream());
            copyBody(in, out); // The startup message has no type.
            for (int type = in.read(); type >= 0; type = in.read()) {
                if (type == 'E' || type == 'Q') {
                    statements.incrementAndGet();
                }
                out.write(type);
                copyBody(in, out);
            }
            return true;
        }
    }

    private static void copyBody(DataInputStream in, DataOutputStream out) throws IOException {
        int length = in.readInt();
        out.writeInt(length);
        out.write(in.readNBytes(length - Integer.BYTES));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
