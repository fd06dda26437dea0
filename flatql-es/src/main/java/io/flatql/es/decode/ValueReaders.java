package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.vector.DoubleVector;
import io.flatql.engine.vector.LongVector;
import io.flatql.engine.vector.TextVector;
import io.flatql.engine.vector.VectorBuilder;
import io.flatql.engine.vector.WideVector;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.EpochUnits;
import io.flatql.planner.type.ScalarType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;

/** The reader of each mapping type: the one place that knows how Elasticsearch coerces a value. */
final class ValueReaders {
  private static final BigDecimal LARGEST_UNSIGNED = new BigDecimal("18446744073709551615");
  private static final int MOST_DIGITS = 20;
  private static final long MICROS_PER_MILLI = 1_000;

  private ValueReaders() {}

  /**
   * A reader into a builder of the field's own type.
   *
   * @param asWritten whether values come from {@code _source}, and not formatted by the cluster
   */
  static ValueReader of(MappedField field, VectorBuilder values, boolean asWritten) {
    boolean coerces = field.coerces() || !asWritten;
    return switch (field.type()) {
      case BYTE -> integers((LongVector.Builder) values, Byte.MIN_VALUE, Byte.MAX_VALUE, coerces);
      case SHORT ->
          integers((LongVector.Builder) values, Short.MIN_VALUE, Short.MAX_VALUE, coerces);
      case INTEGER ->
          integers((LongVector.Builder) values, Integer.MIN_VALUE, Integer.MAX_VALUE, coerces);
      case LONG -> integers((LongVector.Builder) values, Long.MIN_VALUE, Long.MAX_VALUE, coerces);
      case UNSIGNED_LONG ->
          whole(BigDecimal.ZERO, LARGEST_UNSIGNED, true, ((WideVector.Builder) values)::append);
      case HALF_FLOAT ->
          floating(
              (DoubleVector.Builder) values,
              coerces,
              true,
              value -> HalfFloats.round((float) value));
      case FLOAT, SCORE ->
          floating((DoubleVector.Builder) values, coerces, true, value -> (float) value);
      case DOUBLE -> floating((DoubleVector.Builder) values, coerces, false, value -> value);
      case SCALED_FLOAT -> scaled((DoubleVector.Builder) values, coerces, field.scalingFactor());
      case BOOLEAN -> booleans((LongVector.Builder) values);
      case DATE, DATE_NANOS -> dates((LongVector.Builder) values, field, asWritten);
      case IP -> addresses((TextVector.Builder) values);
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

  private static ValueReader addresses(TextVector.Builder values) {
    return parser -> {
      String printed = IpAddresses.print(parser.getText());
      if (printed != null) {
        values.append(printed);
      }
      return printed != null;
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

  private static ValueReader integers(
      LongVector.Builder values, long least, long most, boolean coerces) {
    ValueReader general =
        whole(
            BigDecimal.valueOf(least),
            BigDecimal.valueOf(most),
            coerces,
            value -> values.append(value.longValue()));
    return parser -> {
      if (parser.currentToken() != JsonToken.VALUE_NUMBER_INT
          || parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
        return general.read(parser);
      }
      long value = parser.getLongValue();
      if (value < least || value > most) {
        return false;
      }
      values.append(value);
      return true;
    };
  }

  private static ValueReader whole(
      BigDecimal least, BigDecimal most, boolean coerces, Consumer<BigDecimal> values) {
    return numbers(
        coerces,
        parser -> {
          // Elasticsearch reads a JSON fraction as a double before it drops the fraction.
          BigDecimal number =
              parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                  ? new BigDecimal(parser.getDoubleValue())
                  : new BigDecimal(parser.getText().strip());
          int digits = number.precision() - number.scale();
          if (digits > MOST_DIGITS) {
            return false;
          }
          BigDecimal value = digits <= 0 ? BigDecimal.ZERO : number.setScale(0, RoundingMode.DOWN);
          boolean valid =
              value.compareTo(least) >= 0
                  && value.compareTo(most) <= 0
                  && (coerces || value.compareTo(number) == 0);
          if (valid) {
            values.accept(value);
          }
          return valid;
        });
  }

  private static ValueReader scaled(DoubleVector.Builder values, boolean coerces, double factor) {
    return floating(
        values,
        coerces,
        false,
        value -> Double.isFinite(value) ? Math.round(value * factor) / factor : value);
  }

  private static ValueReader floating(
      DoubleVector.Builder values, boolean coerces, boolean single, DoubleUnaryOperator precision) {
    return numbers(
        coerces,
        parser -> {
          double written;
          if (parser.currentToken() == JsonToken.VALUE_STRING) {
            written =
                single ? Float.parseFloat(parser.getText()) : Double.parseDouble(parser.getText());
          } else {
            written =
                single && parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                    ? parser.getFloatValue()
                    : parser.getDoubleValue();
          }
          double value = precision.applyAsDouble(written);
          if (Double.isFinite(value)) {
            values.append(value);
          }
          return Double.isFinite(value);
        });
  }

  private static ValueReader numbers(boolean coerces, ValueReader number) {
    return parser -> {
      boolean isText = parser.currentToken() == JsonToken.VALUE_STRING;
      if (isText ? !coerces : !parser.currentToken().isNumeric()) {
        return false;
      }
      try {
        return (isText && parser.getTextLength() == 0) || number.read(parser);
      } catch (NumberFormatException notANumber) {
        return false;
      }
    };
  }

  private static ValueReader dates(
      LongVector.Builder values, MappedField field, boolean asWritten) {
    boolean nanos = field.type() == FieldType.DATE_NANOS;
    if (!asWritten && !nanos) {
      return parser -> {
        values.append(toMicros(Long.parseLong(parser.getText())));
        return true;
      };
    }
    DateFormats formats =
        asWritten
            ? DateFormats.of(field.format(), field.locale())
            : DateFormats.of(Place.DATE_FORMAT, "");
    Instant last = EpochUnits.toInstant(Long.MAX_VALUE, ScalarType.TIMESTAMP_NS);
    return parser -> {
      Instant instant = formats.parse(parser.getText());
      if (instant == null
          || (nanos && (instant.isBefore(Instant.EPOCH) || instant.isAfter(last)))) {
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
    return Math.multiplyExact(millis, MICROS_PER_MILLI);
  }
}
