package dev.tockwork.web.browser;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, used as a person would: by what things say. Each step waits until it can be taken. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Browser() throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--window-size=1440,1040",
                        "--no-first-run")
                .addArguments(
                        "--disable-quic",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        // A remote driver on a service that is already running never looks for anything to download.
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withTimeout(Duration.ofMinutes(1))
                .build();
        service.start();
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    private static File onPath(String... names) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The browser tests need " + names[0] + " on the PATH"));
    }

    /** Loads the page afresh, even if only the part after the # differs. */
    Browser open(String url) {
        driver.get("about:blank");
        driver.get(url);
        return this;
    }

    Browser go(String route) {
        script("location.hash = arguments[0]", "#/" + route);
        return this;
    }

    Browser sees(String... texts) {
        until(List.of(texts).toString(), () -> Stream.of(texts).allMatch(text()::contains));
        return this;
    }

    Browser lacks(String text) {
        until("no " + text, () -> !text().contains(text));
        return this;
    }

    /** Clicks the link or button that says this. */
    Browser click(String label) {
        return click("//main", label);
    }

    Browser clickInRow(String row, String label) {
        return click("//tr[contains(., \"" + row + "\")]", label);
    }

    Browser confirm(String label) {
        return click("//dialog", label);
    }

    Browser click(String within, String label) {
        String says = "[normalize-space() = \"%1$s\" or @aria-label = \"%1$s\"]".formatted(label);
        return use(
                By.xpath(within + "//*[self::a or self::button or self::option or self::input or self::label]" + says),
                WebElement::click);
    }

    Browser fill(String name, String text) {
        return use(By.name(name), field -> field.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE, text));
    }

    Browser press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
        return this;
    }

    Object script(String code, Object... arguments) {
        return driver.executeScript(code, arguments);
    }

    Browser holds(String condition) {
        until(condition, () -> Boolean.TRUE.equals(script("return " + condition)));
        return this;
    }

    /** For a person to look at. */
    Browser screenshot(String name) {
        try {
            Files.write(
                    Files.createDirectories(SCREENSHOTS).resolve(name + ".png"),
                    driver.getScreenshotAs(OutputType.BYTES));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** Script errors and breaches of the content security policy since the last call. Refusals by the API are neither. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/.* Failed to load resource: .*status of 4.*"))
                .toList();
    }

    private String text() {
        return (String) script("return document.body.innerText");
    }

    private Browser use(By locator, Consumer<WebElement> action) {
        until(locator.toString(), () -> {
            action.accept(driver.findElement(locator));
            return true;
        });
        return this;
    }

    private void until(String what, Callable<Boolean> condition) {
        try {
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(40))
                    .atMost(Duration.ofSeconds(Long.getLong("patience", 60)))
                    .ignoreExceptionsInstanceOf(WebDriverException.class)
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited for " + what + " " + complaints() + " in:\n" + text(), e);
        }
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            // Its close() would leave the process running.
            service.stop();
        }
    }
}
