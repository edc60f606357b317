package dev.tockwork.examples;

import com.zaxxer.hikari.HikariDataSource;
import dev.tockwork.JobType;
import dev.tockwork.Outcome;
import dev.tockwork.Run;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import dev.tockwork.Tockwork;
import dev.tockwork.jdbc.JdbcStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;

/** Runs jobs for a few seconds on the database whose JDBC URL is its argument, and leaves one for its next run. */
public final class Quickstart {
    record Invoice(long id, String customer) {}

    static final JobType<Invoice> SEND = JobType.of("send-invoice", Invoice.class);
    static final JobType<String> REMIND = JobType.of("remind", String.class);
    static final JobType<Void> TICK = JobType.of("tick");

    private Quickstart() {}

    public static void main(String[] args) throws InterruptedException {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(args[0]);
            try (Tockwork tockwork = Tockwork.builder(JdbcStore.of(pool))
                    .handle(SEND, Quickstart::send)
                    .handle(REMIND, (text, run) -> report("Reminder: " + text))
                    .handle(TICK, (none, run) -> report("Tick, from a schedule that fires every 2 seconds"))
                    .schedule(Schedule.of("ticker", Timing.every(Duration.ofSeconds(2)), TICK.job()))
                    .build()) {
                demonstrate(tockwork);
            }
        }
    }

    private static void demonstrate(Tockwork tockwork) throws InterruptedException {
        tockwork.find(REMIND, "reminder")
                .ifPresentOrElse(
                        job -> {
                            say("Found job " + job.id() + ", which an earlier run left pending. Bringing it forward.");
                            tockwork.reschedule(job.id(), Instant.now());
                        },
                        () -> say("Found nothing pending from an earlier run."));
        tockwork.start();

        tockwork.enqueue(SEND.with(new Invoice(1, "Acme")));
        tockwork.enqueue(SEND.with(new Invoice(2, "Globex")));
        tockwork.enqueue(SEND.with(new Invoice(3, "Initech")).after(Duration.ofSeconds(3)));
        Thread.sleep(6_000);

        String text = "I was stored by process " + ProcessHandle.current().pid() + ", and survived a restart";
        long id = tockwork.enqueue(REMIND.with(text).key("reminder").after(Duration.ofDays(1)))
                .id();
        say("Leaving job " + id + " pending until tomorrow. Run this again to find it.");
    }

    private static Outcome send(Invoice invoice, Run run) throws IOException {
        if (invoice.id() == 2 && run.attempt() == 1) {
            say("Invoice 2 failed, and will be retried");
            throw new IOException("The mail server is down");
        }
        return report("Sent invoice " + invoice.id() + " to " + invoice.customer() + " on attempt " + run.attempt());
    }

    private static Outcome report(String work) {
        say(work);
        return Outcome.done();
    }

    private static void say(String line) {
        System.out.println(String.format("%tT  %s", LocalTime.now(ZoneId.systemDefault()), line));
    }
}
