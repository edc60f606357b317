package dev.tockwork.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.junit.jupiter.api.Test;

class ChildJvmTest {
    static final class Echo {
        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("goodbye")));
            System.out.println("hello " + args[0]);
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(System.out::println);
        }
    }

    @Test
    void aThawedChildCarriesOnAndSigtermRunsItsHooks() {
        try (ChildJvm child = ChildJvm.start(Echo.class, "you")) {
            assertThat(child.awaitLine("hello")).isEqualTo("hello you");
            child.freeze();
            child.send("ping");
            child.thaw();
            child.awaitLine("ping");
            child.terminate();
            assertThat(child.awaitExit()).isEqualTo(143);
            assertThat(child.output()).endsWith("goodbye");
        }
    }

    @Test
    void aFrozenChildDoesNothingAndCanBeKilled() {
        try (ChildJvm child = ChildJvm.start(Echo.class, "you")) {
            child.awaitLine("hello");
            child.freeze();
            child.send("ping");
            child.kill();
            assertThat(child.awaitExit()).isEqualTo(137);
            assertThat(child.output()).endsWith("hello you");
        }
    }
}
