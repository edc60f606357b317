package dev.tockwork.test;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * For JUnit 5 and 6. Gives each test a fresh {@link TockworkTestKit}, as a parameter of its {@code @BeforeEach},
 * {@code @Test} and {@code @AfterEach} methods, and closes it afterwards.
 */
public final class TockworkExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(TockworkExtension.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TockworkTestKit.class;
    }

    @Override
    public TockworkTestKit resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "A TockworkTestKit lasts for one test: take it in a @BeforeEach or @Test method");
        }
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        TockworkTestKit kit = store.get(TockworkTestKit.class, TockworkTestKit.class);
        if (kit == null) {
            kit = TockworkTestKit.create();
            store.put(TockworkTestKit.class, kit);
        }
        return kit;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TockworkTestKit kit = context.getStore(NAMESPACE).remove(TockworkTestKit.class, TockworkTestKit.class);
        if (kit != null) {
            kit.close();
        }
    }
}
