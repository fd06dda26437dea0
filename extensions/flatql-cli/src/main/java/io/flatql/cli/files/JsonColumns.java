package io.flatql.cli.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines. Objects become structs and arrays lists; a column of mixed values is text. */
final class JsonColumns {
  private final TextFileOptions options;

  private JsonColumns(TextFileOptions options) {
    this.options = options;
  }

  static List<FileColumn> parse(String text, TextFileOptions options) throws IOException {
    List<@Nullable JsonNode> rows = new ArrayList<>();
    try (MappingIterator<JsonNode> values =
        new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .readerFor(JsonNode.class)
            .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .readValues(text)) {
      while (values.hasNextValue()) {
        JsonNode row = values.nextValue();
        if (row == null || !row.isObject()) {
          throw new IOException(
              "line %d is not a JSON object".formatted(values.getCurrentLocation().getLineNr()));
        }
        rows.add(row);
      }
    } catch (JsonProcessingException malformed) {
      String line =
          malformed.getLocation() == null ? "it" : "line " + malformed.getLocation().getLineNr();
      throw new IOException(line + " is not JSON: " + malformed.getOriginalMessage(), malformed);
    }
    List<FileColumn> columns = new JsonColumns(options).members(rows);
    if (columns.isEmpty()) {
      throw new IOException("it has no field to make a column of");
    }
    return columns;
  }

  /** A column for each name that any of the objects has. */
  private List<FileColumn> members(List<@Nullable JsonNode> objects) throws IOException {
    Set<String> names = new LinkedHashSet<>();
    present(objects).forEach(object -> object.fieldNames().forEachRemaining(names::add));
    FileColumn.requireFewEnough((long) names.size() * objects.size());
    List<FileColumn> columns = new ArrayList<>();
    for (String name : names) {
      List<@Nullable JsonNode> cells = new ArrayList<>();
      objects.forEach(object -> cells.add(object == null ? null : orNull(object.get(name))));
      columns.add(column(name, cells));
    }
    return columns;
  }

  private FileColumn column(String name, List<@Nullable JsonNode> cells) throws IOException {
    if (all(cells, JsonNode::isObject) && !all(cells, JsonNode::isEmpty)) {
      return structs(name, cells);
    } else if (all(cells, JsonNode::isArray)) {
      return lists(name, cells);
    } else if (all(cells, JsonNode::isBoolean)) {
      return FileColumn.of(name, MinorType.BIT, map(cells, JsonNode::booleanValue));
    } else if (all(cells, cell -> cell.isNumber() && !cell.isBigInteger())) {
      MinorType type = all(cells, JsonNode::isIntegralNumber) ? MinorType.BIGINT : MinorType.FLOAT8;
      return FileColumn.of(name, type, map(cells, JsonNode::numberValue));
    } else if (all(cells, JsonNode::isTextual)) {
      return strings(name, cells);
    }
    return FileColumn.of(
        name,
        MinorType.VARCHAR,
        map(cells, cell -> cell.isTextual() ? cell.asText() : cell.toString()));
  }

  private FileColumn structs(String name, List<@Nullable JsonNode> cells) throws IOException {
    List<FileColumn> members = members(cells);
    List<@Nullable Object> values = new ArrayList<>();
    for (int row = 0; row < cells.size(); row++) {
      List<@Nullable Object> struct = new ArrayList<>();
      for (FileColumn member : members) {
        struct.add(member.values().get(row));
      }
      values.add(cells.get(row) == null ? null : struct);
    }
    return new FileColumn(
        FileColumn.structField(name, members.stream().map(FileColumn::field).toList()), values);
  }

  private FileColumn lists(String name, List<@Nullable JsonNode> cells) throws IOException {
    List<@Nullable JsonNode> flattened = new ArrayList<>();
    present(cells).forEach(array -> array.forEach(element -> flattened.add(orNull(element))));
    FileColumn elements = column("item", flattened);
    List<@Nullable Object> values = new ArrayList<>();
    int end = 0;
    for (JsonNode cell : cells) {
      int start = end;
      end += cell == null ? 0 : cell.size();
      values.add(cell == null ? null : elements.values().subList(start, end));
    }
    return new FileColumn(FileColumn.listField(name, elements.field()), values);
  }

  /** JSON has no type for dates, so they are the only values that are looked for in its strings. */
  private FileColumn strings(String name, List<@Nullable JsonNode> cells) throws IOException {
    List<String> texts = cells.stream().map(cell -> cell == null ? "" : cell.asText()).toList();
    Conventions<DateOrder> orders = Conventions.ofDates(options);
    Map<DateOrder, List<@Nullable Object>> dates = orders.readings(texts);
    if (dates.isEmpty() || options.allText()) {
      return FileColumn.of(name, MinorType.VARCHAR, map(cells, JsonNode::asText));
    }
    return TextColumns.temporal(
        name,
        orders.choose(
            dates, null, row -> "\"%s\" in the field %s".formatted(texts.get(row), name)));
  }

  private static @Nullable JsonNode orNull(@Nullable JsonNode node) {
    return node == null || node.isNull() ? null : node;
  }

  private static Stream<JsonNode> present(List<@Nullable JsonNode> cells) {
    return cells.stream().filter(Objects::nonNull);
  }

  /** Whether there is a value, and all values pass the test. */
  private static boolean all(List<@Nullable JsonNode> cells, Predicate<JsonNode> test) {
    return present(cells).findAny().isPresent() && present(cells).allMatch(test);
  }

  private static List<@Nullable Object> map(
      List<@Nullable JsonNode> cells, Function<JsonNode, Object> value) {
    List<@Nullable Object> values = new ArrayList<>();
    cells.forEach(cell -> values.add(cell == null ? null : value.apply(cell)));
    return values;
  }
}
