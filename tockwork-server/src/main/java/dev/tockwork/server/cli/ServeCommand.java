package dev.tockwork.server.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.server.file.JobsFile;
import dev.tockwork.server.serve.Server;
import dev.tockwork.server.serve.TokenFiles;
import dev.tockwork.server.work.AllowedHosts;
import dev.tockwork.web.Role;
import dev.tockwork.web.Token;
import dev.tockwork.web.Tokens;
import java.io.Console;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.NestedExceptionUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "serve", description = "Run the jobs of a file, and serve the dashboard, the API and metrics.")
final class ServeCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "The jobs file. Without one, it is only a dashboard.")
    private @Nullable Path file;

    @Mixin
    private Database database = new Database();

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8080. With 0, any free one.")
    private int port = 8080;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Where to listen. Default: 127.0.0.1.")
    private InetAddress address = InetAddress.getLoopbackAddress();

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            defaultValue = ".tockwork/operator.token",
            description = "An operator's token, made if it is missing. Repeatable. Default: ${DEFAULT-VALUE}.")
    private List<Path> operators = new ArrayList<>();

    @Option(names = "--viewer-token-file", paramLabel = "FILE", description = "The same for a token that only reads.")
    private List<Path> viewers = new ArrayList<>();

    @Option(
            names = "--allow-host",
            paramLabel = "HOST[:PORT]",
            description = "A server that HTTP jobs from the API may call. Repeatable. Default: none.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--tag", paramLabel = "TAG", description = "Also run the jobs that have this tag. Repeatable.")
    private List<String> tags = new ArrayList<>();

    @Option(names = "--node-name", paramLabel = "NAME", description = "Default: the host's name and the process id.")
    private @Nullable String nodeName;

    @Option(names = "--concurrency", paramLabel = "N", description = "Jobs at once on this node. Default: 32.")
    private @Nullable Integer concurrency;

    @Option(
            names = "--grace",
            paramLabel = "DURATION",
            description = "How long a shutdown waits for running jobs. Default: 20s.")
    private Duration grace = Duration.ofSeconds(20);

    @Override
    public Integer call() throws InterruptedException {
        // Until Spring has set logging up, every library's debugging would be printed.
        LoggingSystem.get(getClass().getClassLoader()).beforeInitialize();
        // All that can be checked is checked before anything is created.
        JobsFile jobs = file == null ? JobsFile.NONE : JobsFile.read(file, environment());
        AllowedHosts allowed = new AllowedHosts(hosts);
        checkPort();
        try (HikariDataSource pool = database.open(environment());
                Server server = start(jobs, allowed, pool)) {
            server.awaitClose();
        }
        return Cli.OK;
    }

    private void checkPort() {
        try {
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            throw new IllegalStateException(
                    "Cannot listen on " + address.getHostAddress() + ":" + port + ": " + e.getMessage()
                            + ". Choose another with --port or --bind",
                    e);
        }
    }

    private Server start(JobsFile jobs, AllowedHosts allowed, HikariDataSource pool) {
        List<Token> tokens = new ArrayList<>();
        operators.forEach(path -> tokens.add(TokenFiles.load(path, Role.OPERATOR)));
        viewers.forEach(path -> tokens.add(TokenFiles.load(path, Role.VIEWER)));
        Server.Setup setup = new Server.Setup(
                jobs,
                allowed,
                new Tokens(tokens),
                pool,
                properties(),
                builder -> builder.tags(tags.toArray(String[]::new)),
                environment());
        Server server;
        try {
            server = new Server(setup);
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "The server could not start: "
                            + NestedExceptionUtils.getMostSpecificCause(e).getMessage(),
                    e);
        }
        announce(setup, server.port(), tokens.get(0));
        return server;
    }

    private Map<String, Object> properties() {
        Map<String, Object> properties = new HashMap<>();
        properties.put("server.address", address);
        properties.put("server.port", port);
        properties.put("tockwork.tables.prefix", database.prefix);
        properties.put("tockwork.tables.schema", database.schema);
        properties.put("tockwork.node-name", nodeName);
        properties.put("tockwork.concurrency", concurrency);
        properties.put("tockwork.shutdown-grace", grace);
        // After the grace, the jobs that are left must still be killed and handed back.
        properties.put("spring.lifecycle.timeout-per-shutdown-phase", grace.plusSeconds(15));
        properties.values().removeIf(Objects::isNull);
        return properties;
    }

    private void announce(Server.Setup setup, int boundPort, Token token) {
        Terminal terminal = terminal();
        String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
        String link = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + boundPort + "/";
        terminal.field("Jobs", file == null ? "no file" : setup.file().jobs().size() + " from " + file);
        terminal.field("Database", Database.describe(database.url(environment())));
        terminal.field("Token", "in " + operators.get(0).toAbsolutePath());
        // Only a person at a terminal gets the link that signs in. Anything else may be a log.
        terminal.field("Dashboard", isTerminal() ? link + "#token=" + token.secret() : link);
    }

    @SuppressWarnings("SystemConsoleNull") // Java 25 has none in a pipe.
    private static boolean isTerminal() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }
}
