package dev.tockwork.quartz;

import org.quartz.Trigger;
import org.quartz.spi.ClassLoadHelper;

/** What every transaction of one scheduler needs. */
record Model(Names names, Classes classes, Codec codec, long misfireThreshold) {
    static Model of(Configuration configuration, Host host, ClassLoadHelper helper) {
        Classes classes = new Classes(
                helper, configuration.aliases(), configuration.allowList().plus(host.packages()));
        return new Model(
                new Names(configuration.scope()),
                classes,
                new Codec(classes, configuration.stringsOnly()),
                configuration.misfireThreshold());
    }

    /** The class knows best, since its annotations may have changed since the job was stored. */
    boolean exclusive(StoredJob job) {
        return classes.find(job.jobClass())
                .map(type -> Classes.traits(type).exclusive())
                .orElse(job.exclusive());
    }

    /** By the JVM's clock, which Quartz's arithmetic reads too. */
    boolean misfired(StoredTrigger.Spec trigger) {
        Long next = trigger.next();
        return next != null
                && trigger.misfire() != Trigger.MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY
                && next < System.currentTimeMillis() - misfireThreshold;
    }
}
