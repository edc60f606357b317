package dev.tockwork.spring;

import dev.tockwork.test.TockworkTestKit;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.event.BeforeTestMethodEvent;

final class KitConfiguration {
    @Bean
    @ConditionalOnMissingBean
    TockworkTestKit tockworkTestKit() {
        return TockworkTestKit.create();
    }

    @Bean
    Backend<?> tockworkKitBackend(
            TockworkTestKit kit, ConfigurableListableBeanFactory beans, TockworkProperties properties) {
        return new KitBackend(kit, new Backends(beans, properties));
    }

    /** The context, and so the kit, outlives a test. */
    @Bean
    ApplicationListener<BeforeTestMethodEvent> tockworkFreshRecords(TockworkTestKit kit) {
        return event -> kit.clearRecords();
    }
}
