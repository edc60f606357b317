package dev.tockwork.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;

/**
 * For a {@code @SpringBootTest}: keeps the application's jobs in a {@link dev.tockwork.test.TockworkTestKit}, which the
 * test injects to move time. The application's own database stays as it is, and may be of any kind or absent. Needs the
 * dependency {@code tockwork-test}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import(KitConfiguration.class)
public @interface WithTockworkTestKit {}
