package dev.tockwork.quartz;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import org.quartz.JobPersistenceException;

/** The text of entries and payloads. */
final class Json {
    /** Below what Jackson will read back. */
    static final int MAX_CHARS = 16_000_000;

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

    static String write(Object value) throws JobPersistenceException {
        try {
            String text = MAPPER.writeValueAsString(value);
            if (text.length() > MAX_CHARS) {
                throw new JobPersistenceException("A job, trigger or calendar may take up to " + MAX_CHARS
                        + " characters as JSON, but this one takes " + text.length());
            }
            return text;
        } catch (JsonProcessingException e) {
            throw new JobPersistenceException("Could not write JSON: " + e.getOriginalMessage(), e);
        }
    }

    static <T> T read(String what, String text, Class<T> type) throws JobPersistenceException {
        try {
            return MAPPER.readerFor(type).<T>readValue(text);
        } catch (JsonProcessingException e) {
            throw new JobPersistenceException(what + " cannot be read: " + e.getOriginalMessage(), e);
        }
    }
}
