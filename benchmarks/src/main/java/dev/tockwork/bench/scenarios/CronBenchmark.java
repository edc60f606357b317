package dev.tockwork.bench.scenarios;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.tockwork.Cron;
import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.scheduling.support.CronExpression;

/** The next firing of a parsed cron after times scattered over four years, each given in its library's own type. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 3, time = 500, timeUnit = MILLISECONDS)
@Measurement(iterations = 3, time = 250, timeUnit = MILLISECONDS)
@OutputTimeUnit(MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class CronBenchmark {
    private static final ZoneId ZONE = ZoneId.of("America/New_York");
    private static final int TIMES = 1_024;

    @Param({"*/15 * * * * ?", "0 0 9 * * ?", "0 */15 9-17 ? * MON-FRI", "0 0 0 L * ?", "0 0 10 ? * FRI#3", "0 0 0 1 1 ?"
    })
    public String expression;

    private final Instant[] instants = new Instant[TIMES];
    private final Date[] dates = new Date[TIMES];
    private final ZonedDateTime[] zoned = new ZonedDateTime[TIMES];
    private Cron tockwork;
    private org.quartz.CronExpression quartz;
    private CronExpression spring;
    private int turn;

    @Setup
    public void parse() throws ParseException {
        tockwork = Cron.quartz(expression, ZONE);
        quartz = new org.quartz.CronExpression(expression);
        quartz.setTimeZone(TimeZone.getTimeZone(ZONE));
        spring = CronExpression.parse(expression);
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < TIMES; i++) {
            instants[i] = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(4 * 365 * 86_400));
            dates[i] = Date.from(instants[i]);
            zoned[i] = instants[i].atZone(ZONE);
        }
    }

    @Benchmark
    public Optional<Instant> tockwork() {
        return tockwork.next(instants[nextTurn()]);
    }

    @Benchmark
    public Date quartz() {
        return quartz.getNextValidTimeAfter(dates[nextTurn()]);
    }

    @Benchmark
    public @Nullable ZonedDateTime spring() {
        return spring.next(zoned[nextTurn()]);
    }

    private int nextTurn() {
        return turn++ & (TIMES - 1);
    }
}
