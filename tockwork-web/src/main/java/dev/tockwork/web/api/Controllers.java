package dev.tockwork.web.api;

import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Registers the controllers, which no component scan reaches. */
@Configuration(proxyBeanMethods = false)
@Import({
    Cluster.class,
    CalendarController.class,
    ClusterController.class,
    DashboardController.class,
    EnqueueController.class,
    JobController.class,
    LimitController.class,
    ScheduleController.class,
    ScheduleEditController.class,
    SessionController.class
})
public final class Controllers {
    Controllers() {}
}
