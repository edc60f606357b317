package dev.tockwork.springtests;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tockwork.spring.JobHandler;
import dev.tockwork.spring.Recurring;
import dev.tockwork.testing.Postgres;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

class MistakesTest {
    static final String URL = Postgres.shared().newDatabase();

    static class TwoHandlers {
        @JobHandler("a")
        void wrong() {}

        @JobHandler("a")
        void other() {}
    }

    static class BadCron {
        @Recurring(name = "a", cron = "0 0 25 * * *", zone = "UTC")
        void wrong() {}
    }

    static class NoZone {
        @Recurring(name = "a", cron = "@daily")
        void wrong() {}
    }

    static class UnknownZone {
        @Recurring(name = "a", cron = "@daily", zone = "Mars/Olympus")
        void wrong() {}
    }

    static class RruleWithoutItsLibrary {
        @Recurring(name = "a", rrule = "FREQ=DAILY", zone = "UTC")
        void wrong() {}
    }

    static class ShortLease {
        @JobHandler(value = "a", lease = "1s")
        void wrong() {}
    }

    static class TwoTimings {
        @Recurring(name = "a", every = "1s", fixedDelay = "1s")
        void wrong() {}
    }

    static class UnknownCalendar {
        @Recurring(name = "a", every = "1s", excluding = "holidays")
        void wrong() {}
    }

    static class RecurringWithPayload {
        @Recurring(name = "a", every = "1s")
        void wrong(String payload) {}
    }

    static class BothAnnotations {
        @JobHandler("b")
        @Recurring(name = "a", every = "1s")
        void wrong() {}
    }

    static class MissingProperty {
        @JobHandler("${absent}")
        void wrong() {}
    }

    static class BareNumber {
        @JobHandler(value = "a", timeout = "30")
        void wrong() {}
    }

    static class TwoPayloads {
        @JobHandler("a")
        void wrong(String one, int two) {}
    }

    static class WrongResult {
        @JobHandler("a")
        Runnable wrong() {
            return () -> {};
        }
    }

    static class FireAndForget {
        @JobHandler("a")
        @Async
        void wrong() {}
    }

    static class FinalOnProxy {
        @JobHandler("a")
        final void wrong() {}

        @Transactional
        public void advised() {}
    }

    static class PrivateOnProxy {
        @JobHandler("a")
        private void wrong() {}

        @Transactional
        public void advised() {}
    }

    static class MonoOnJdbcTransaction {
        @JobHandler(value = "a", transactional = true)
        Mono<Void> wrong() {
            return Mono.empty();
        }
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(TwoHandlers.class, "Job type 'a' already belongs to"),
                arguments(BadCron.class, "cron = \"0 0 25 * * *\""),
                arguments(NoZone.class, "tockwork.zone"),
                arguments(UnknownZone.class, "Mars/Olympus"),
                arguments(RruleWithoutItsLibrary.class, "ical4j"),
                arguments(ShortLease.class, "lease"),
                arguments(TwoTimings.class, "exactly one of"),
                arguments(UnknownCalendar.class, "calendar named 'holidays'"),
                arguments(RecurringWithPayload.class, "no payload"),
                arguments(BothAnnotations.class, "Remove @JobHandler"),
                arguments(MissingProperty.class, "absent"),
                arguments(BareNumber.class, "needs a unit"),
                arguments(TwoPayloads.class, "a second payload"),
                arguments(WrongResult.class, "not Runnable"),
                arguments(FireAndForget.class, "@Async"),
                arguments(FinalOnProxy.class, "must not be final"),
                arguments(PrivateOnProxy.class, "visibility"),
                arguments(MonoOnJdbcTransaction.class, "must return void or Outcome"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeStopsStartUpAndNamesItsMethod(Class<?> bean, String cause) {
        assertThatThrownBy(App.of(bean).on(URL)::start).hasMessageContainingAll(bean.getName() + ".wrong(", cause);
    }

    @ParameterizedTest
    @CsvSource({
        "tockwork.disabled-schedules=nihgtly, tockwork.disabled-schedules names 'nihgtly'",
        "tockwork.database=transactionManager, neither a DataSource nor a ConnectionFactory",
        "tockwork.concurrency=0, concurrency",
        "tockwork.max-payload-size=3GB, maxPayloadBytes"
    })
    void aWrongPropertyStopsStartUp(String property, String message) {
        assertThatThrownBy(App.of().on(URL).set(property)::start).hasMessageContaining(message);
    }
}
