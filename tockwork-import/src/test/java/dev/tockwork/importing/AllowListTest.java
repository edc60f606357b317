package dev.tockwork.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InvalidClassException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllowListTest {
    private static final AllowList BUILT_IN = AllowList.of("the.setting", List.of());
    private static final ClassLoader LOADER = AllowListTest.class.getClassLoader();

    record Order(long id) implements Serializable {}

    @Test
    void theJdksValuesNeedNoListing() throws Exception {
        List<Object> values = List.of(
                7L,
                new BigDecimal("1.50"),
                UUID.randomUUID(),
                URI.create("urn:a"),
                ZonedDateTime.now(ZoneId.of("Asia/Tokyo")),
                new GregorianCalendar(),
                new ConcurrentHashMap<>(Map.of("a", int.class)));

        assertThat(BUILT_IN.read(BUILT_IN.write(values), LOADER)).isEqualTo(values);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " dev.tockwork ",
                "dev.tockwork.**",
                "dev.tockwork.importing.*",
                "dev.tockwork.importing.AllowListTest"
            })
    void aClassIsListedByItsPackageOrItsName(String pattern) throws Exception {
        AllowList list = BUILT_IN.plus(List.of(pattern));

        assertThat(list.read(list.write(new Order(1)), LOADER)).isEqualTo(new Order(1));
    }

    @Test
    void anUnlistedClassIsRefusedByNameInBothDirections() throws Exception {
        Object nested = Map.of("orders", List.of(new Order(1)));
        byte[] stored = BUILT_IN.plus(List.of("dev.tockwork")).write(nested);
        AllowList other = BUILT_IN.plus(List.of("dev.tock"));

        assertThatThrownBy(() -> other.write(nested)).hasMessageContainingAll(Order.class.getName(), "the.setting");
        assertThatThrownBy(() -> other.read(stored, LOADER))
                .hasMessageContainingAll(Order.class.getName(), "the.setting");
    }

    @Test
    void aDamagedArrayLengthIsRefusedBeforeItIsAllocated() throws Exception {
        byte[] stored = BUILT_IN.write(new long[0]);
        ByteBuffer.wrap(stored).putInt(stored.length - 4, Integer.MAX_VALUE - 9);

        assertThatThrownBy(() -> BUILT_IN.read(stored, LOADER)).isInstanceOf(InvalidClassException.class);
    }
}
