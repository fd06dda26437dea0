package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.IpAddress;
import io.flatql.planner.type.ScalarType;
import java.time.Instant;
import java.util.List;

/** The reader of each mapping type: the one place that knows how Elasticsearch coerces a value. */
final class ValueReaders {

  private ValueReaders() {}

  /**
   * A reader into a builder of the field's own type.
   *
   * @param asWritten whether values come from {@code _source}, and not formatted by the cluster
   */
  static ValueReader of(MappedField field, VectorBuilder values, boolean asWritten) {
    // Unless malformed values are ignored, one that is there was accepted, if under an older
    // mapping.
    boolean coerces = field.coerces() || !asWritten || !field.ignoresMalformed();
    return switch (field.type()) {
      case BYTE, SHORT, INTEGER ->
          NumberReaders.integers((LongVector.Builder) values, field.type(), coerces);
      case LONG -> NumberReaders.longs((LongVector.Builder) values, coerces);
      case UNSIGNED_LONG -> NumberReaders.unsignedLongs((WideVector.Builder) values);
      case HALF_FLOAT ->
          NumberReaders.floats(
              (DoubleVector.Builder) values, coerces, value -> HalfFloats.round((float) value));
      case FLOAT, SCORE ->
          NumberReaders.floats((DoubleVector.Builder) values, coerces, value -> value);
      case DOUBLE ->
          field.origin() == ValueOrigin.RUNTIME
              ? computedDoubles((DoubleVector.Builder) values)
              : NumberReaders.doubles((DoubleVector.Builder) values, coerces, value -> value);
      case SCALED_FLOAT -> scaled((DoubleVector.Builder) values, coerces, field.scalingFactor());
      case BOOLEAN -> booleans((LongVector.Builder) values);
      case DATE, DATE_NANOS -> dates((LongVector.Builder) values, field, asWritten);
      case IP -> addresses((WideVector.Builder) values);
      case OTHER_TEXT -> inferredText((TextVector.Builder) values);
      default -> strings((TextVector.Builder) values);
    };
  }

  private static ValueReader strings(TextVector.Builder values) {
    return parser -> {
      if (parser.currentToken().isStructStart()) {
        return false;
      }
      values.append(parser.getText());
      return true;
    };
  }

  private static ValueReader addresses(WideVector.Builder values) {
    return parser -> {
      IpAddress address = IpAddress.parse(parser.getText());
      if (address != null) {
        values.append(address);
      }
      return address != null;
    };
  }

  /** Before 8.18, {@code semantic_text} puts its text into an object, beside the embeddings. */
  private static ValueReader inferredText(TextVector.Builder values) {
    return parser -> {
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        values.append(parser.getText());
        return true;
      }
      JsonNode text = JsonText.tree(parser).path("text");
      (text.isValueNode() ? List.of(text) : text).forEach(part -> values.append(part.asText()));
      return true;
    };
  }

  /** A runtime field can hold NaN and the infinities, which come as strings. */
  private static ValueReader computedDoubles(DoubleVector.Builder values) {
    return parser -> {
      values.append(parser.getValueAsDouble());
      return true;
    };
  }

  private static ValueReader booleans(LongVector.Builder values) {
    return parser -> {
      String text = parser.getText();
      boolean valid = text.equals("true") || text.equals("false") || text.isEmpty();
      if (valid) {
        values.append(text.equals("true") ? 1 : 0);
      }
      return valid;
    };
  }

  private static ValueReader scaled(DoubleVector.Builder values, boolean coerces, double factor) {
    return NumberReaders.doubles(values, coerces, value -> Math.round(value * factor) / factor);
  }

  private static ValueReader dates(
      LongVector.Builder values, MappedField field, boolean asWritten) {
    boolean nanos = field.type() == FieldType.DATE_NANOS;
    DateFormats formats =
        asWritten
            ? DateFormats.of(field.format(), field.locale())
            : DateFormats.of(HitLocation.DATE_FORMAT, "");
    Instant first = nanos ? Instant.EPOCH : Instant.ofEpochMilli(Long.MIN_VALUE);
    Instant last =
        nanos
            ? EpochUnits.toInstant(Long.MAX_VALUE, ScalarType.TIMESTAMP_NS)
            : Instant.ofEpochMilli(Long.MAX_VALUE);
    return parser -> {
      Instant instant = formats.parse(parser.getText());
      if (instant == null || instant.isBefore(first) || instant.isAfter(last)) {
        return false;
      }
      values.append(
          nanos
              ? EpochUnits.fromInstant(instant, ScalarType.TIMESTAMP_NS)
              : toMicros(instant.toEpochMilli()));
      return true;
    };
  }

  private static long toMicros(long millis) {
    return Math.multiplyExact(millis, Micros.PER_MILLISECOND);
  }
}
