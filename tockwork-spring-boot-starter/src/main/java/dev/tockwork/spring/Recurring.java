package dev.tockwork.spring;

import dev.tockwork.Calendar;
import dev.tockwork.Cron;
import dev.tockwork.Missed;
import dev.tockwork.Overlap;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.core.annotation.AliasFor;

/**
 * Declares a {@link Schedule}, and makes a bean's method the {@link JobHandler} of its firings. The method takes no
 * payload. Give exactly one of {@link #cron}, {@link #every}, {@link #fixedDelay} and {@link #rrule}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@JobHandler("")
public @interface Recurring {
    /** The name of the schedule and of its job type. It is stored, so it should outlive the method's own. */
    @AliasFor(annotation = JobHandler.class, attribute = "value")
    String name();

    /** A cron expression in the {@link #dialect}, or {@code -} to declare no schedule. */
    String cron() default "";

    /** By default Spring's: six fields, seconds first. */
    Cron.Dialect dialect() default Cron.Dialect.SPRING;

    /** A fixed rate. See {@link Timing#every(java.time.Duration)}. */
    String every() default "";

    /** The pause between the end of a run and the next. */
    String fixedDelay() default "";

    /** See {@link Timing#rrule}. */
    String rrule() default "";

    /** The zone of a cron or an RRULE, such as {@code Europe/Berlin}. It must be given here or as {@code tockwork.zone}. */
    String zone() default "";

    /** What becomes of firings that are later than {@link #missedAfter}. */
    Missed.Action missed() default Missed.Action.RUN_ONCE;

    /** The {@link Missed#limit()}. By default a minute, but {@code RUN_ALL} must be given its window. */
    String missedAfter() default "";

    Overlap overlap() default Overlap.SKIP;

    /** See {@link Schedule#jitter(java.time.Duration)}. */
    String jitter() default "";

    /** The names of {@link Calendar} beans or of stored calendars, whose times are left out. */
    String[] excluding() default {};

    /** See {@link Schedule#moveExcluded()}. */
    boolean moveExcluded() default false;

    /** See {@link Schedule#group(String)}. */
    String group() default "";

    /** Leaves its firings to the nodes that have this among their {@code tockwork.tags}. */
    String tag() default "";

    /** With {@code false}, usually from a placeholder, the schedule is stored but does not fire. */
    String enabled() default "true";

    /** See {@link JobHandler#transactional}. */
    @AliasFor(annotation = JobHandler.class)
    boolean transactional() default false;

    /** See {@link JobHandler#timeout}. */
    @AliasFor(annotation = JobHandler.class)
    String timeout() default "";

    /** See {@link JobHandler#retries}. */
    @AliasFor(annotation = JobHandler.class)
    String retries() default "";

    /** See {@link JobHandler#retryDelay}. */
    @AliasFor(annotation = JobHandler.class)
    String retryDelay() default "";

    /** See {@link JobHandler#maxRetryDelay}. */
    @AliasFor(annotation = JobHandler.class)
    String maxRetryDelay() default "";

    /** See {@link JobHandler#lease}. */
    @AliasFor(annotation = JobHandler.class)
    String lease() default "";

    /** See {@link JobHandler#atMostOnce}. */
    @AliasFor(annotation = JobHandler.class)
    boolean atMostOnce() default false;
}
