package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.planner.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects a field whose cell is its JSON text, arrays included. Values that a document spreads
 * over an array of objects make one array, and its dotted keys into the field make one object. A
 * lone string is shown without its quotes.
 */
final class JsonDecoder extends FieldDecoder {
  /** Arrays that hold nothing but nulls and other such arrays. */
  private static final Pattern NO_VALUE = Pattern.compile("(?:[\\[\\],]++|null)*+");

  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d+");
  private static final Set<String> SHAPES = Set.of("geo_point", "geo_shape", "point", "shape");

  private final boolean holdsCoordinates;
  private final TextVector.Builder cells;
  private final List<String> values = new ArrayList<>();
  private final List<String> members = new ArrayList<>();

  /** The text of the last value, if that was a string. */
  private @Nullable String lastString;

  JsonDecoder(Target target) {
    super(target);
    holdsCoordinates = SHAPES.contains(target.field().mappingType());
    cells = new TextVector.Builder(target.capacity());
  }

  @Override
  void read(JsonParser parser) throws IOException {
    readElement(parser);
  }

  @Override
  void readFetched(JsonParser parser) throws IOException {
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      readElement(parser);
    }
  }

  @Override
  void readMember(String path, JsonParser parser) throws IOException {
    members.add(TextNode.valueOf(path) + ":" + text(parser));
  }

  @Override
  void readElement(JsonParser parser) throws IOException {
    String string =
        parser.currentToken() == JsonToken.VALUE_STRING && target.element() != ScalarType.JSON
            ? parser.getText()
            : null;
    String json = text(parser);
    if (!NO_VALUE.matcher(json).matches()) {
      lastString = string;
      values.add(json);
    }
  }

  @Override
  void endRow() {
    if (!members.isEmpty()) {
      gatherMembers();
    }
    if (!values.isEmpty()) {
      if (target.element().isNumeric()) {
        throw target
            .faults()
            .unreadable(
                target.field(),
                "the index is downsampled, and keeps only a summary of the values. Rule it out by"
                    + " time or by name, or read the summary from _source");
      }
      cells.append(
          values.size() == 1
              ? Objects.requireNonNullElse(lastString, values.get(0))
              : "[" + String.join(",", values) + "]");
      lastString = null;
      values.clear();
    }
    super.endRow();
  }

  @Override
  int elementCount() {
    return cells.length();
  }

  @Override
  Vector elements() {
    TextVector text = cells.build();
    return target.element() == ScalarType.JSON
        ? text.as(ScalarType.JSON)
        : Casts.convert(text, target.element());
  }

  private String text(JsonParser parser) throws IOException {
    return JsonText.of(parser, this::spell);
  }

  /**
   * Filtering {@code _source} turns 1.50 into 1.5, and 0.0001 into 1.0E-4. A coordinate is given
   * one spelling, its shortest plain decimal, so that its page need not be read again unfiltered.
   */
  private String spell(String number) {
    if (holdsCoordinates) {
      double value = Double.parseDouble(number);
      if (!Double.isFinite(value) || WHOLE_NUMBER.matcher(number).matches()) {
        return number;
      }
      BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
      return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
    }
    if (target.spelling() == ValueForm.FILTERED && number.contains(".")) {
      target.faults().noteRespelling();
    }
    return number;
  }

  private void gatherMembers() {
    if (values.size() == 1 && values.get(0).startsWith("{")) {
      String object = values.remove(0);
      if (!object.equals("{}")) {
        members.add(0, object.substring(1, object.length() - 1));
      }
    }
    values.add("{" + String.join(",", members) + "}");
    members.clear();
  }
}
