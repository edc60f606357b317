package dev.tockwork.server.file;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** A YAML document as a JSON tree whose values know their lines. */
final class Yaml {
    private static final int MAX_DEPTH = 30;

    /** Counted with aliases spelled out, since a few lines of them can stand for billions. */
    private static final int MAX_VALUES = 500_000;

    private static final Pattern ODD_SPACE = Pattern.compile("(?m)^[ -]*+(\\w++:)?[\\u00A0\\u202F\\u3000]");

    private final Path file;
    private final IdentityHashMap<JsonNode, Integer> lines = new IdentityHashMap<>();
    final JsonNode root;

    Yaml(Path file, String text) {
        this.file = file;
        Node document = compose(file, text);
        root = convert(document, line(document), 0);
    }

    /** The line of the value's key or, if the tree has no such value, of the nearest one around it. */
    int line(JsonPointer pointer) {
        Integer line = lines.get(root.at(pointer));
        return line != null ? line : line(pointer.head());
    }

    /** Text from a web page has no-break spaces. YAML takes them for letters, and would blame some other line. */
    static Optional<FileErrors.Problem> oddSpace(String text) {
        return ODD_SPACE
                .matcher(text)
                .results()
                .findFirst()
                .map(found -> new FileErrors.Problem(
                        lineAt(text, found.end() - 1), "retype the no-break space here as a plain one"));
    }

    private static int lineAt(String text, int index) {
        return (int) text.substring(0, index + 1).lines().count();
    }

    private static Node compose(Path file, String text) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_VALUES);
        Node root;
        try {
            root = new org.yaml.snakeyaml.Yaml(options).compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            throw syntax(file, e);
        } catch (ReaderException e) {
            throw new FileErrors(
                    file,
                    lineAt(text, text.indexOf(e.getCodePoint())),
                    "the control character U+%04X is not allowed".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw new FileErrors(file, 0, String.valueOf(e.getMessage()));
        }
        if (root == null) {
            throw new FileErrors(file, 0, "the file is empty. It needs a list under 'jobs:'");
        }
        return root;
    }

    /** SnakeYAML's own message quotes the line, which may hold a password. */
    private static FileErrors syntax(Path file, MarkedYAMLException e) {
        String context = Objects.requireNonNullElse(e.getContext(), "");
        Mark start = e.getContextMark();
        String problem = e.getProblem();
        String hint = "";
        if (context.contains("alias") || problem.contains("alias")) {
            hint = ". Put quotes around a value that starts with *";
        } else if (problem.contains("'@'")) {
            hint = ". Put quotes around a value that starts with @";
        } else if (problem.contains("mapping values")) {
            hint = ". Check the indentation, and put quotes around a value that contains ': '";
        } else if (context.contains("flow")) {
            hint = ". Inside [ ] and { }, put quotes around a value that contains one of , [ ] { }";
        }
        int line = e.getProblemMark().getLine() + 1;
        String since = start == null || start.getLine() + 1 == line
                ? ""
                : " (" + context + " from line " + (start.getLine() + 1) + ")";
        return new FileErrors(file, line, "not valid YAML: " + problem + since + hint);
    }

    private JsonNode convert(Node node, int line, int depth) {
        if (depth > MAX_DEPTH || lines.size() > MAX_VALUES) {
            throw new FileErrors(file, line, "the aliases make the file too deep or too large");
        }
        if (!node.getTag().startsWith(Tag.PREFIX)) {
            throw new FileErrors(file, line, "put quotes around a value that starts with !");
        }
        JsonNode json;
        if (node instanceof ScalarNode scalar) {
            // To YAML a bare ~ is nothing, but to people it is the home directory.
            json = scalar.getTag().equals(Tag.NULL) && !scalar.getValue().equals("~")
                    ? new Nothing()
                    : new Scalar(scalar.getValue(), scalar.isPlain());
        } else if (node instanceof SequenceNode sequence) {
            ArrayNode items = JsonNodeFactory.instance.arrayNode();
            sequence.getValue().forEach(item -> items.add(convert(item, line(item), depth + 1)));
            json = items;
        } else {
            json = entries((MappingNode) node, depth + 1);
        }
        lines.put(json, line);
        return json;
    }

    private ObjectNode entries(MappingNode mapping, int depth) {
        ObjectNode entries = JsonNodeFactory.instance.objectNode();
        List<JsonNode> merged = new ArrayList<>();
        for (NodeTuple entry : mapping.getValue()) {
            int line = line(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw new FileErrors(file, line, "a key must be text");
            }
            JsonNode value = convert(entry.getValueNode(), line, depth);
            if (key.getTag().equals(Tag.MERGE)) {
                for (JsonNode source : value.isArray() ? value : List.of(value)) {
                    if (!source.isObject()) {
                        throw new FileErrors(file, line, "<< merges only keys with values");
                    }
                    merged.add(source);
                }
                continue;
            }
            JsonNode earlier = entries.replace(key.getValue(), value);
            if (earlier != null) {
                throw new FileErrors(
                        file, line, "'" + key.getValue() + "' is already given on line " + lines.get(earlier));
            }
        }
        merged.forEach(
                source -> source.properties().forEach(more -> entries.putIfAbsent(more.getKey(), more.getValue())));
        return entries;
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** Text as it was typed, so that 08:30, 007 and "no" survive. Only in JSON does it turn into a number or boolean. */
    @SuppressWarnings("serial")
    private static final class Scalar extends POJONode {
        private static final Pattern LITERAL =
                Pattern.compile("(?i)~|true|false|-?(0|[1-9]\\d*)(\\.\\d+)?(e[-+]?\\d+)?");

        private final String text;

        Scalar(String text, boolean plain) {
            super(
                    plain && LITERAL.matcher(text).matches()
                            ? new RawValue(text.toLowerCase(Locale.ROOT).replace("~", "null"))
                            : text);
            this.text = text;
        }

        @Override
        public String asText() {
            return text;
        }
    }

    /** Unlike Jackson's one instance, it can have a line. */
    @SuppressWarnings("serial")
    private static final class Nothing extends NullNode {}
}
