package dev.tockwork.springtests;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.quartz.JobExecutionContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.quartz.QuartzJobBean;

/** A job as Spring's manual has it: one property comes from its data, and one is a bean. */
public class Greeting extends QuartzJobBean {
    static class Heard {
        final List<String> greetings = new CopyOnWriteArrayList<>();
    }

    @Autowired
    Heard heard;

    private String name;

    public void setName(String name) {
        this.name = name;
    }

    @Override
    protected void executeInternal(JobExecutionContext context) {
        heard.greetings.add(name + " on " + Thread.currentThread().getName());
    }
}
