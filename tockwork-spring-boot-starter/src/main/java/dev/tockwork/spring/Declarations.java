package dev.tockwork.spring;

import dev.tockwork.Calendar;
import dev.tockwork.Client;
import dev.tockwork.JobType;
import dev.tockwork.Retry;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the application's handlers, schedules and calendars, and gives them to a builder. */
final class Declarations<C> {
    private final ConfigurableListableBeanFactory beans;
    private final TockworkProperties properties;
    private final Backend<C> backend;
    private final Tockwork.Builder<C> builder;
    private final Client injected;
    private final Attributes attributes;
    private final ScheduledMethods scheduledMethods;
    private final Map<String, Calendar> calendars;

    /** Where each job type and schedule is declared, by its name. */
    private final Map<String, String> types = new HashMap<>();

    private final Map<String, String> schedules = new HashMap<>();

    /** What can only be checked against the database, and where it is declared. */
    private final Map<String, String> storedCalendars = new LinkedHashMap<>();

    Declarations(
            ConfigurableListableBeanFactory beans,
            TockworkProperties properties,
            Backend<C> backend,
            Tockwork.Builder<C> builder,
            Client injected) {
        this.beans = beans;
        this.properties = properties;
        this.backend = backend;
        this.builder = builder;
        this.injected = injected;
        attributes = new Attributes(new EmbeddedValueResolver(beans), properties.zone());
        scheduledMethods = new ScheduledMethods(beans, properties.scheduled(), attributes);
        calendars = beans.getBeansOfType(Calendar.class);
    }

    /** Throws {@link IllegalStateException} for the first mistake, naming its method. */
    void declareAll() {
        calendars.forEach(builder::calendar);
        for (String name : beans.getBeanNamesForType(Object.class)) {
            // A scoped bean is reached through its proxy, which has the name without the prefix.
            if (!ScopedProxyUtils.isScopedTarget(name)) {
                String target = ScopedProxyUtils.getTargetBeanName(name);
                Class<?> type = AutoProxyUtils.determineTargetClass(beans, beans.containsBean(target) ? target : name);
                if (type != null) {
                    scan(name, ClassUtils.getUserClass(type));
                }
            }
        }
        beans.getBeansOfType(Schedule.class).forEach((name, schedule) -> {
            String place = "Bean '" + name + "'";
            blame(place, () -> declare(schedule, place));
        });
        requireKnown("disabled-schedules", properties.disabledSchedules(), schedules.keySet());
        scheduledMethods.checkExclusions();
    }

    void checkCalendars(Tockwork tockwork) {
        storedCalendars.forEach((name, place) -> {
            if (tockwork.schedules().findCalendar(name).isEmpty()) {
                throw new IllegalStateException(
                        place + ": There is no Calendar bean and no stored calendar named '" + name + "'");
            }
        });
    }

    static void requireKnown(String property, Set<String> names, Set<String> known) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw new IllegalStateException(
                        "tockwork." + property + " names '" + name + "', which is none of " + new TreeSet<>(known));
            }
        }
    }

    private void scan(String beanName, Class<?> type) {
        // Spring's own beans are many and have no handlers, but some have @Scheduled methods.
        if (type.getName().startsWith("org.springframework.") && !scheduledMethods.active()) {
            return;
        }
        ReflectionUtils.MethodFilter annotated = method ->
                AnnotatedElementUtils.hasAnnotation(method, JobHandler.class) || scheduledMethods.covers(method);
        for (Method method : methods(type, annotated)) {
            String place = type.getName() + "." + method.getName()
                    + Stream.of(method.getParameterTypes())
                            .map(Class::getSimpleName)
                            .collect(Collectors.joining(", ", "(", ")"))
                    + " of bean '" + beanName + "'";
            blame(place, () -> {
                declareHandler(beanName, type, method, place);
                declareScheduled(beanName, type, method, place);
            });
        }
    }

    private static Set<Method> methods(Class<?> type, ReflectionUtils.MethodFilter filter) {
        try {
            return MethodIntrospector.selectMethods(type, filter);
        } catch (IllegalStateException e) {
            // A library's bean whose methods mention classes that are not there. Spring's own scans pass it by too.
            if (e.getCause() instanceof LinkageError) {
                return Set.of();
            }
            throw e;
        }
    }

    private void declareHandler(String beanName, Class<?> beanClass, Method method, String place) {
        MergedAnnotations annotations = MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        if (!annotations.isPresent(JobHandler.class)) {
            return;
        }
        JobHandler options = annotations.get(JobHandler.class).synthesize();
        HandlerMethod handler = new HandlerMethod(
                beans.getBean(beanName),
                beanClass,
                method,
                options.transactional() ? run -> Facade.guarded(run.client()) : run -> injected);
        handler.requireKnownResult();
        JobType<Object> type = attributes.type(options, handler);
        claim(types, "Job type", type.name(), place);
        if (options.transactional()) {
            builder.handleAsyncInTransaction(type, backend.transactional(handler));
        } else {
            builder.handleAsync(type, handler::handle);
        }
        if (annotations.isPresent(Recurring.class)) {
            if (annotations.isDirectlyPresent(JobHandler.class)) {
                throw new IllegalArgumentException("@Recurring makes it a handler already. Remove @JobHandler");
            }
            if (handler.payloadType() != Void.class) {
                throw new IllegalArgumentException("A @Recurring method may take a Run, but no payload");
            }
            attributes
                    .schedule(annotations.get(Recurring.class).synthesize(), type.job())
                    .ifPresent(schedule -> declare(schedule, place));
        }
    }

    private void declareScheduled(String beanName, Class<?> beanClass, Method method, String place) {
        List<Schedule> taken = scheduledMethods.schedules(beanName, method);
        if (!taken.isEmpty()) {
            HandlerMethod handler = new HandlerMethod(beans.getBean(beanName), beanClass, method, run -> injected);
            if (method.getParameterCount() > 0) {
                throw new IllegalArgumentException("A @Scheduled method may take no parameters");
            }
            String name = taken.get(0).job().type().name();
            claim(types, "Job type", name, place);
            builder.handleAsync(JobType.ofGeneric(name, Void.class).retry(Retry.none()), handler::handle);
            taken.forEach(schedule -> declare(schedule, place));
        }
    }

    private void declare(Schedule schedule, String place) {
        claim(schedules, "Schedule", schedule.name(), place);
        schedule.calendars().stream()
                .filter(name -> !calendars.containsKey(name))
                .forEach(name -> storedCalendars.put(name, place));
        builder.schedule(properties.disabledSchedules().contains(schedule.name()) ? schedule.enabled(false) : schedule);
    }

    private static void claim(Map<String, String> places, String what, String name, String place) {
        String other = places.putIfAbsent(name, place);
        if (other != null) {
            throw new IllegalArgumentException(what + " '" + name + "' already belongs to " + other);
        }
    }

    private static void blame(String place, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IllegalStateException(place + ": " + e.getMessage(), e);
        }
    }
}
