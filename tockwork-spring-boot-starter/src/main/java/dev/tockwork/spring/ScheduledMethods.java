package dev.tockwork.spring;

import dev.tockwork.Cron;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Timing;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.StringUtils;

/** Takes repeating {@code @Scheduled} methods away from Spring's scheduler, and turns them into schedules. */
final class ScheduledMethods {

    private final boolean active;
    private final Set<String> excluded;
    private final Attributes attributes;
    private final Set<String> seen = new HashSet<>();

    ScheduledMethods(
            ConfigurableListableBeanFactory beans, TockworkProperties.Scheduled properties, Attributes attributes) {
        active = beans.getBeanNamesForType(Remainder.class, false, false).length > 0;
        excluded = properties.exclude();
        this.attributes = attributes;
    }

    /** Without {@code @EnableScheduling} there is no processor to replace, and the methods stay as idle as they were. */
    static void replaceProcessor(ConfigurableListableBeanFactory beans, Set<String> excluded) {
        BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
        // By type, since its name differs between Spring 6 and 7.
        for (String name : beans.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, false, false)) {
            RootBeanDefinition definition = new RootBeanDefinition(Remainder.class, () -> new Remainder(excluded));
            definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
            registry.removeBeanDefinition(name);
            registry.registerBeanDefinition(name, definition);
        }
    }

    boolean active() {
        return active;
    }

    boolean covers(Method method) {
        return active && !annotations(method).isEmpty();
    }

    /** The first is named as their job type is, and further ones are numbered. */
    List<Schedule> schedules(String beanName, Method method) {
        List<Schedule> schedules = new ArrayList<>();
        if (!covers(method)) {
            return schedules;
        }
        String name = name(beanName, method);
        seen.add(name);
        int number = 0;
        for (Scheduled scheduled : annotations(method)) {
            number++;
            if (repeats(scheduled) && !excluded.contains(name) && !attributes.isOff(scheduled.cron())) {
                schedules.add(Schedule.of(
                        number == 1 ? name : name + "#" + number,
                        timing(scheduled),
                        JobType.of(name).job()));
            }
        }
        return schedules;
    }

    void checkExclusions() {
        if (active) {
            Declarations.requireKnown("scheduled.exclude", excluded, seen);
        }
    }

    private static Set<Scheduled> annotations(Method method) {
        return AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class);
    }

    private static String name(String beanName, Method method) {
        return (ScopedProxyUtils.isScopedTarget(beanName) ? ScopedProxyUtils.getOriginalBeanName(beanName) : beanName)
                + "." + method.getName();
    }

    /** One that has only an initial delay runs once after each start, which is the node's own business. */
    private static boolean repeats(Scheduled scheduled) {
        return scheduled.fixedRate() >= 0
                || scheduled.fixedDelay() >= 0
                || StringUtils.hasText(scheduled.cron() + scheduled.fixedRateString() + scheduled.fixedDelayString());
    }

    private Timing timing(Scheduled scheduled) {
        ZoneId zone = attributes.read("zone", scheduled.zone(), ZoneId::of).orElse(ZoneId.systemDefault());
        return Attributes.only(
                "cron, fixedRate and fixedDelay",
                Stream.of(
                        attributes.read("cron", scheduled.cron(), cron -> Cron.spring(cron, zone)),
                        interval(scheduled, "fixedRate", scheduled.fixedRate(), scheduled.fixedRateString())
                                .map(Timing::every),
                        interval(scheduled, "fixedDelay", scheduled.fixedDelay(), scheduled.fixedDelayString())
                                .map(Timing::fixedDelay)));
    }

    private Optional<Duration> interval(Scheduled scheduled, String attribute, long amount, String text) {
        DurationFormat.Unit unit =
                DurationFormat.Unit.fromChronoUnit(scheduled.timeUnit().toChronoUnit());
        return attributes.read(
                attribute,
                amount >= 0 ? Long.toString(amount) : text,
                value -> DurationFormatterUtils.detectAndParse(value, unit));
    }

    /** Spring's processor, for what stays on every node. */
    static final class Remainder extends ScheduledAnnotationBeanPostProcessor {
        private final Set<String> excluded;

        /** Spring does not pass the name on to {@link #processScheduled}. */
        @SuppressWarnings("ThreadLocalUsage")
        private final ThreadLocal<String> beanName = new ThreadLocal<>();

        Remainder(Set<String> excluded) {
            this.excluded = excluded;
        }

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            beanName.set(name);
            try {
                return super.postProcessAfterInitialization(bean, name);
            } finally {
                beanName.remove();
            }
        }

        @Override
        protected void processScheduled(Scheduled scheduled, Method method, Object bean) {
            String name = beanName.get();
            if (!repeats(scheduled) || excluded.contains(name(name, method))) {
                super.processScheduled(scheduled, method, bean);
                // Resolving an expression may have created another bean on this thread.
                beanName.set(name);
            }
        }
    }
}
