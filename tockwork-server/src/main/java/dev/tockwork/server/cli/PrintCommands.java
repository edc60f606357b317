package dev.tockwork.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that print a document. */
final class PrintCommands {
    private PrintCommands() {}

    @Command(name = "ddl", description = "Print the SQL that creates the tables.")
    static final class Ddl extends Subcommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "PRODUCT",
                description = "postgresql, mysql, mariadb, sqlite or h2. Default: that of --db, which is not opened.")
        private @Nullable String product;

        @Mixin
        private Database database = new Database();

        @Override
        public Integer call() {
            String name =
                    product != null ? product : database.url(environment()).replaceFirst("(?s)^jdbc:(\\w+):.*", "$1");
            terminal().line(database.ddl(name).stripTrailing());
            return Cli.OK;
        }
    }

    @Command(name = "schema", description = "Print the JSON Schema of the jobs file.")
    static final class Schema extends Subcommand {
        @Override
        public Integer call() throws IOException {
            terminal()
                    .line(new ClassPathResource("dev/tockwork/server/jobs.schema.json")
                            .getContentAsString(UTF_8)
                            .strip());
            return Cli.OK;
        }
    }
}
