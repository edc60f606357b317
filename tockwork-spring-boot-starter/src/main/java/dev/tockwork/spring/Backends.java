package dev.tockwork.spring;

import io.r2dbc.spi.ConnectionFactory;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Picks the database and the transaction manager among the application's beans. */
record Backends(ConfigurableListableBeanFactory beans, TockworkProperties properties) {

    /** The database's bean is destroyed after that of this name. */
    Backend<?> choose(String dependent) {
        String name = properties.database() != null ? properties.database() : onlyDatabase();
        Object database = beans.getBean(name);
        beans.registerDependentBean(name, dependent);
        if (database instanceof DataSource dataSource) {
            require("org.springframework.jdbc.datasource.ConnectionHolder", "spring-jdbc for a DataSource");
            return new JdbcBackend(dataSource, manager(PlatformTransactionManager.class), properties);
        }
        if (database instanceof ConnectionFactory factory) {
            require("org.springframework.r2dbc.connection.ConnectionHolder", "spring-r2dbc for a ConnectionFactory");
            return new R2dbcBackend(factory, manager(ReactiveTransactionManager.class), properties);
        }
        throw new IllegalStateException(
                "tockwork.database names bean '" + name + "', which is neither a DataSource nor a ConnectionFactory");
    }

    private String onlyDatabase() {
        List<String> names = Stream.of(DataSource.class, ConnectionFactory.class)
                .flatMap(type -> Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type)))
                .toList();
        if (names.isEmpty()) {
            throw new IllegalStateException(
                    "Tockwork needs a DataSource or a ConnectionFactory bean. Add one, or set tockwork.enabled=false");
        }
        List<String> primary = names.stream()
                .filter(name -> beans.containsBeanDefinition(name)
                        && beans.getMergedBeanDefinition(name).isPrimary())
                .toList();
        if (names.size() > 1 && primary.size() != 1) {
            throw new IllegalStateException(
                    "Set tockwork.database to the bean that is to keep the jobs, one of " + names);
        }
        return (names.size() == 1 ? names : primary).get(0);
    }

    void require(String className, String what) {
        if (!ClassUtils.isPresent(className, beans.getBeanClassLoader())) {
            throw new IllegalStateException("Tockwork needs " + what + ", but it is not on the class path");
        }
    }

    /** Only transactional handlers need one, and JPA's is created late. */
    <T> Supplier<T> manager(Class<T> type) {
        String name = properties.transactionManager();
        return SingletonSupplier.of(() -> {
            try {
                return name == null ? beans.getBean(type) : beans.getBean(name, type);
            } catch (NoSuchBeanDefinitionException e) {
                throw new IllegalStateException(
                        "A transactional handler needs one " + type.getSimpleName()
                                + ", which tockwork.transaction-manager can name. " + e.getMessage(),
                        e);
            }
        });
    }
}
