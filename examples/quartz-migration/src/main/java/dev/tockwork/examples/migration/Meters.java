package dev.tockwork.examples.migration;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.quartz.QuartzJobBean;

/** The application. It knows nothing of Tockwork. */
@SpringBootApplication
public class Meters {
    static final long INTERVAL_MILLIS = 500;

    public static void main(String[] arguments) {
        SpringApplication.run(Meters.class, arguments);
    }

    @Bean
    JobDetail reading() {
        return JobBuilder.newJob(Reading.class)
                .withIdentity("reading")
                .usingJobData("count", 0L)
                .storeDurably()
                .build();
    }

    /** It catches up on every time that it has missed, so a firing that was lost in the move would leave a gap. */
    @Bean
    Trigger often(JobDetail reading) {
        return TriggerBuilder.newTrigger()
                .withIdentity("often")
                .forJob(reading)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(INTERVAL_MILLIS)
                        .repeatForever()
                        .withMisfireHandlingInstructionIgnoreMisfires())
                .build();
    }

    @DisallowConcurrentExecution
    @PersistJobDataAfterExecution
    public static class Reading extends QuartzJobBean {
        private final JdbcTemplate sql;

        public Reading(JdbcTemplate sql) {
            this.sql = sql;
        }

        @Override
        protected void executeInternal(JobExecutionContext context) throws JobExecutionException {
            JobDataMap data = context.getJobDetail().getJobDataMap();
            long count = data.getLong("count") + 1;
            data.put("count", count);
            try {
                sql.update(
                        "INSERT INTO readings VALUES (?, ?, ?)",
                        count,
                        context.getScheduledFireTime().toInstant().toEpochMilli(),
                        context.getScheduler().getSchedulerInstanceId());
            } catch (SchedulerException e) {
                throw new JobExecutionException(e);
            }
        }
    }
}
