package dev.tockwork.server.file;

import dev.tockwork.Calendar;
import dev.tockwork.JobType;
import dev.tockwork.Schedule;
import dev.tockwork.Tockwork;
import dev.tockwork.server.work.Host;
import dev.tockwork.server.work.Secret;
import dev.tockwork.server.work.Work;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A jobs file that has been found free of mistakes. */
public record JobsFile(List<Entry> jobs, Map<String, Calendar> calendars, Set<Secret> secrets) {
    public static final JobsFile NONE = new JobsFile(List.of(), Map.of(), Set.of());

    /**
     * One job. Its type has no payload, so nothing that is stored can change what it does.
     *
     * @param schedule null if it runs only when it is asked to
     */
    public record Entry(JobType<Void> type, @Nullable Schedule schedule, ZoneId zone, Work work) {
        public String name() {
            return type.name();
        }
    }

    /**
     * Reads the file without its secrets, which a machine that only checks it need not have.
     *
     * @throws FileErrors with the first mistake of each job and calendar
     */
    public static JobsFile read(Path file) {
        return JobsReader.read(file, secret -> {});
    }

    /** Like {@link #read(Path)}, but a secret that is not there is a mistake too. */
    public static JobsFile read(Path file, Map<String, String> environment) {
        return JobsReader.read(file, secret -> secret.read(environment));
    }

    public boolean has(String name) {
        return jobs.stream().anyMatch(job -> job.name().equals(name));
    }

    public void declare(Tockwork.Builder<?> builder, Map<String, String> environment, BooleanSupplier leased) {
        Host host = new Host(environment, secrets, leased);
        calendars.forEach(builder::calendar);
        for (Entry job : jobs) {
            builder.handle(job.type, (none, run) -> job.work.run(run, host));
            if (job.schedule != null) {
                builder.schedule(job.schedule);
            }
        }
    }
}
