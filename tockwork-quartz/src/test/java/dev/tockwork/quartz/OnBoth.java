package dev.tockwork.quartz;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A scenario that runs on real Quartz, and on Tockwork with each database. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{displayName}: {0}")
@MethodSource("dev.tockwork.quartz.Backend#both")
@interface OnBoth {}
