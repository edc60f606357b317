package dev.tockwork.web.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tockwork.Cron;
import dev.tockwork.JobType;
import dev.tockwork.Operations;
import dev.tockwork.Outcome;
import dev.tockwork.RawJson;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import dev.tockwork.quartz.TockworkSchedulerFactory;
import dev.tockwork.web.App;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.TriggerBuilder;

/** The dashboard in a real browser. It leaves a picture of each page in target/screenshots. */
@Tag("slow")
class DashboardTest {
    private static Browser browser;
    private static App app;
    private static Shop shop;

    @BeforeAll
    static void start() throws IOException {
        app = App.withTokens(App.Stack.SERVLET);
        shop = new Shop(app);
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
        shop.close();
        app.close();
    }

    @BeforeEach
    void signIn() {
        browser.open(app.url() + "/tockwork#token=" + App.OPERATOR).sees("on-call", "Job types");
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aTokenSignsInByLinkOrFormAndIsLeftNowhere() {
        assertThat(browser.script(
                                "return JSON.stringify([location.href, document.cookie, localStorage, sessionStorage])")
                        .toString())
                .doesNotContain(App.OPERATOR, "tockwork-session");

        browser.click("//aside", "Sign out").sees("Sign in").screenshot("login");
        browser.fill("token", "wrong").click("Sign in").sees("That token is not known");
        browser.fill("token", " " + App.VIEWER + " ").press(Keys.ENTER).sees("team", "viewer", "Job types");

        browser.go("schedules/nightly-report").sees("At 02:30").holds("!document.querySelector('main button')");
        browser.go("jobs")
                .sees("reminder-7")
                .holds("!document.querySelector('main button, main input[type=checkbox]')");
    }

    @Test
    void everyEmptyPageSaysWhatWouldBeThereUnderWebFlux() {
        try (App empty = App.withTokens(App.Stack.REACTIVE)) {
            browser.open(empty.url() + "/tockwork/#token=" + App.OPERATOR)
                    .sees("No jobs yet", "so nothing will run")
                    .screenshot("empty-overview");
            List.of(
                            "schedules:No schedules yet",
                            "jobs:No jobs are waiting",
                            "failures:Nothing has failed",
                            "history:Nothing has run yet",
                            "nodes:No node is running",
                            "calendars:No calendars yet",
                            "audit:Nobody has changed anything")
                    .forEach(page -> {
                        String[] parts = page.split(":", 2);
                        browser.go(parts[0]).sees(parts[1]).screenshot("empty-" + parts[0]);
                    });
            browser.go("jobs/77")
                    .sees("There is no such job")
                    .go("schedules/none")
                    .sees("There is no such schedule");

            browser.go("jobs")
                    .click("Enqueue a job")
                    .fill("type", "first")
                    .fill("payload", "{broken")
                    .confirm("Enqueue")
                    .sees("The payload is not JSON");
            browser.screenshot("dialog")
                    .fill("payload", "[1.10]")
                    .confirm("Enqueue")
                    .sees("No live node handles", "1.10");
            assertThat(browser.complaints()).isEmpty();
        }
        browser.sees("The server cannot be reached", "may be out of date")
                .open("about:blank")
                .complaints();
    }

    @Test
    void theBusyPagesShowTheCluster() {
        browser.sees("No live node handles resize-image", "8 at once", "Latest runs")
                .holds("document.querySelectorAll('.chart svg').length === 3");
        browser.holds("document.querySelector('.chart .line[d*=L]') !== null").screenshot("overview");
        browser.go("schedules")
                .sees("At 02:30", "Paused")
                .holds("!!document.querySelector('.outcomes .good') && !!document.querySelector('.firing')")
                .screenshot("schedules");
        browser.click("weekly-digest").sees("paused by release-script", "Firings, if it were active");
        browser.go("schedules/outbox").sees("Coming firings", "Done").screenshot("schedule");
        browser.go("jobs")
                .sees("62%", "31,000 of 50,000 orders", "Blocked", "Scheduled")
                .screenshot("jobs");
        browser.go("history").sees("worker-1").screenshot("history");
        browser.go("nodes").sees("worker-1", "eu-west", "Live").screenshot("nodes");
        browser.go("calendars").sees("Saturday and Sunday").screenshot("calendars");
        browser.go("audit").sees("release-script", "schedule weekly-digest").screenshot("audit");
    }

    @Test
    void aJobShowsWhatItWaitsForAndWhatWaitsForIt() {
        browser.go("jobs/" + shop.report)
                .sees("Waits for", "{\"rows\":1204}", "Waiting for it", "12345678901234567890")
                .screenshot("job-blocked");

        browser.click("Open job #" + shop.export)
                .sees("62%", "on worker-1", "Attempt 1")
                .screenshot("job-running");
    }

    @Test
    void failuresAreGroupedAndRetriedTogether() {
        browser.go("jobs/" + shop.charge)
                .sees("Attempt 2", "SocketTimeoutException", "at dev.tockwork.web.browser.Shop", "Discard")
                .screenshot("job-failed");
        browser.go("failures")
                .sees("did not answer for order #")
                .holds("document.querySelector('tbody strong').textContent === '3'")
                .screenshot("failures");
        shop.gatewayIsDown = false;

        browser.clickInRow("charge-card", "Retry")
                .confirm("Retry them")
                .sees("Retried 3 jobs")
                .lacks("charge-card");

        browser.go("jobs/" + shop.charge).sees("Done");
        assertThat(Operations.await(app.tockwork.operations().actions(null, 1)).items())
                .singleElement()
                .satisfies(action -> {
                    assertThat(action.who()).isEqualTo("on-call");
                    assertThat(action.count()).isEqualTo(3);
                });
    }

    @Test
    void jobsAreSearchedPagedChosenAndCancelled() {
        JobType<Void> type = JobType.of("later");
        app.tockwork.enqueueAll(IntStream.range(0, 52)
                .mapToObj(i -> type.job().key("later-" + i).after(Duration.ofDays(1)))
                .toList());

        browser.go("jobs?type=later").sees("50 on this page").click("Next page").sees("2 on this page");
        browser.click("Choose all").click("Cancel 2").confirm("Cancel them").sees("Cancelled 2 jobs", "That was all");
        browser.press("/", "LATER-33")
                .sees("later-33")
                .lacks("later-34")
                .holds("document.activeElement.value === 'LATER-33'");
        browser.go("jobs?type=later")
                .sees("later-34")
                .click("Cancel all")
                .confirm("Cancel them")
                .sees("Cancelled 50 jobs", "Nothing matches");
    }

    @Test
    void theEditorPreviewsAsYouTypeAndKeepsWhatItDoesNotChange() {
        browser.go("new-schedule")
                .fill("name", "month-end")
                .fill("type", "close-books")
                .fill("payload", "{\"id\": 12345678901234567890}");
        browser.fill("cron", "61 9 * * *")
                .holds("!!document.querySelector('#preview .bad') && document.forms[0].cron.ariaInvalid === 'true'");
        browser.click("Quartz: with a ?")
                .fill("cron", "0 15 18 L * ?")
                .fill("zone", "Asia/Tokyo")
                .click("Not on weekends");
        browser.sees("At 18:15 on the last day of the month", "18:15:00 GMT+9")
                .screenshot("editor")
                .click("Create")
                .sees("Created month-end", "Coming firings");

        browser.click("Edit")
                .click("In a daily window")
                .sees("Every 15 minutes")
                .click("Save")
                .sees("Saved month-end", "Coming firings");

        var stored = Operations.await(app.tockwork.operations().schedule("month-end"))
                .orElseThrow();
        assertThat(stored.timing()).containsEntry("kind", "daily-window").containsEntry("zone", "Asia/Tokyo");
        assertThat(stored.payload()).isEqualTo("{\"id\":12345678901234567890}");
        assertThat(stored.calendars()).containsExactly("weekends");
        browser.click("Pause")
                .sees("paused by on-call")
                .click("Delete")
                .confirm("Delete")
                .sees("Deleted month-end");
    }

    @Test
    void theEditorNeitherRevivesADeletedScheduleNorOffersToSaveALockedOne() {
        for (String name : List.of("brief", "forbidden")) {
            app.tockwork
                    .schedules()
                    .put(Schedule.of(name, Cron.unix("@yearly", ZoneOffset.UTC), Shop.job(Shop.EMAIL, 0)));
        }
        browser.go("schedules/forbidden")
                .sees("That is forbidden", "Run now")
                .lacks("Edit")
                .lacks("Delete");
        browser.go("schedules/brief/edit").sees("Edit brief");
        app.tockwork.schedules().delete("brief");

        browser.click("Save").sees("There is no schedule brief");

        assertThat(app.tockwork.schedules().find("brief")).isEmpty();
    }

    @Test
    void typesArePausedAndLimitedAndCalendarsEdited() {
        browser.clickInRow("resize-image", "Pause")
                .sees("were paused by on-call")
                .clickInRow("resize-image", "Resume")
                .lacks("were paused by on-call");
        browser.clickInRow("resize-image", "Limit")
                .fill("rate/starts", "5")
                .fill("rate/per", "1m")
                .confirm("Save")
                .sees("5 per 1m");

        browser.go("calendars")
                .click("New calendar")
                .fill("name", "holidays")
                .fill("annualDays", "12-25, 13-01")
                .confirm("Save")
                .sees("'13-01' is not");
        browser.fill("annualDays", "12-25").confirm("Save").sees("25 December");
        browser.clickInRow("holidays", "Delete").confirm("Delete").lacks("25 December");
    }

    public static final class Invoices implements Job {
        @Override
        public void execute(JobExecutionContext context) {}
    }

    @Test
    void quartzJobsAppearUnderTheirOwnKeys() throws SchedulerException {
        Properties properties = new Properties();
        Map.of(
                        "scheduler.instanceName", "billing",
                        "threadPool.threadCount", "1",
                        "jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX",
                        "jobStore.dataSource", "main",
                        "dataSource.main.provider", "hikaricp",
                        "dataSource.main.driver", "org.sqlite.JDBC",
                        "dataSource.main.URL", app.jdbcUrl())
                .forEach((key, value) -> properties.setProperty("org.quartz." + key, value));
        Scheduler scheduler = new TockworkSchedulerFactory(properties).getScheduler();
        try {
            JobDetail job = JobBuilder.newJob(Invoices.class)
                    .withIdentity("invoices", "eu")
                    .build();
            Date later = Date.from(Instant.now().plus(Duration.ofDays(1)));
            scheduler.scheduleJob(
                    job,
                    TriggerBuilder.newTrigger()
                            .withIdentity("monthly", "eu")
                            .startAt(later)
                            .build());
            scheduler.start();

            browser.go("schedules")
                    .sees("Each Quartz trigger")
                    .click("quartz:billing")
                    .sees("eu.invoices by eu.monthly")
                    .lacks("monthly #")
                    .screenshot("quartz");
            scheduler.triggerJob(job.getKey());
            browser.go("history?type=quartz:billing").sees("eu.invoices by DEFAULT.MT_");
            scheduler.clear();
        } finally {
            scheduler.shutdown(true);
        }
    }

    @Test
    void usersTextStaysText() {
        String text = "<img src=x id=made>/&amp;%2F#?";
        JobType<RawJson> type = JobType.of(text, RawJson.class);
        RawJson payload = new RawJson("\"" + text + "\"");
        try (Tockwork node = app.node()
                .nodeName(text)
                .tags(text)
                .handle(type, (given, run) -> Outcome.giveUp(text))
                .build()) {
            node.start();
            long id = node.enqueue(type.with(payload).key(text)).id();
            node.schedules()
                    .put(Schedule.of(text, Cron.unix("@yearly", ZoneOffset.UTC), type.with(payload))
                            .group(text));
            Operations.await(node.operations().as(text).pauseSchedule(text));
            String schedule = "schedules/"
                    + URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");

            browser.go("jobs/" + id).sees("Discard");
            for (String page : List.of(
                    "",
                    "jobs",
                    "jobs/" + id,
                    "failures",
                    "history?result=failed",
                    "nodes",
                    "audit",
                    "schedules",
                    schedule)) {
                browser.script("document.querySelector('main').replaceChildren()");
                browser.go(page).sees(text).holds("!document.getElementById('made')");
            }
            browser.click("Delete").confirm("Delete").sees("Deleted " + text);
            node.discard(id);
        }
    }

    @Test
    void itCanBeWorkedByKeyboardAndRemembersTheTheme() {
        browser.press("?").sees("Go to Schedules").press(Keys.ESCAPE).lacks("Go to Schedules");
        browser.press("g", "s")
                .sees("Recent runs")
                .press("j")
                .holds("document.activeElement.closest('tr') === document.querySelector('tbody tr')");
        browser.press(Keys.ENTER).sees("Coming firings");

        Object light = browser.script("return getComputedStyle(document.body).backgroundColor");
        browser.press("t")
                .open(app.url() + "/tockwork/")
                .sees("Light theme", "Job types")
                .screenshot("overview-dark");
        assertThat(browser.script("return getComputedStyle(document.body).backgroundColor"))
                .isNotEqualTo(light);
        browser.go("schedules")
                .sees("hourly-sales")
                .screenshot("schedules-dark")
                .press("t")
                .sees("Dark theme");
    }
}
