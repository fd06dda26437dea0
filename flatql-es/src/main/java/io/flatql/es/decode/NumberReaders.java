package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.es.mapping.FieldType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Readers that coerce numbers as Elasticsearch does, its oddities included: a cell must be what
 * pushed filters and aggregates see.
 */
final class NumberReaders {
  private static final int MOST_DIGITS = 20;

  /** A long written as a string with more decimals than this is indexed as 0. */
  private static final int MOST_DECIMALS = 19;

  private NumberReaders() {}

  /** A reader of {@code byte}, {@code short} or {@code integer}. */
  static ValueReader integers(LongVector.Builder values, FieldType type, boolean coerces) {
    int most =
        switch (type) {
          case BYTE -> Byte.MAX_VALUE;
          case SHORT -> Short.MAX_VALUE;
          default -> Integer.MAX_VALUE;
        };
    int least = -most - 1;
    return numbers(
        coerces,
        parser -> {
          boolean isText = parser.currentToken() == JsonToken.VALUE_STRING;
          double number = isText ? Double.parseDouble(parser.getText()) : parser.getDoubleValue();
          long whole = (long) number;
          boolean checksFraction = type == FieldType.INTEGER || (type == FieldType.SHORT && isText);
          double checked = checksFraction ? number : (double) whole;
          if (checked < least || checked > most || (!coerces && number % 1 != 0)) {
            return false;
          }
          values.append(whole);
          return true;
        });
  }

  static ValueReader longs(LongVector.Builder values, boolean coerces) {
    return numbers(
        coerces,
        parser -> {
          if (parser.currentToken() == JsonToken.VALUE_STRING) {
            return appendLong(new BigDecimal(parser.getText()), values);
          }
          if (parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
            double number = parser.getDoubleValue();
            if (Math.abs(number) > 0x1p63 || (!coerces && number % 1 != 0)) {
              return false;
            }
            values.append((long) number);
            return true;
          }
          boolean fits = parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
          if (fits) {
            values.append(parser.getLongValue());
          }
          return fits;
        });
  }

  static ValueReader unsignedLongs(WideVector.Builder values) {
    return numbers(
        true,
        parser -> {
          BigInteger whole = wholePart(new BigDecimal(parser.getText()));
          if (whole == null || whole.signum() < 0 || whole.bitLength() > Long.SIZE) {
            return false;
          }
          values.append(whole.longValue(), 0);
          return true;
        });
  }

  /** A reader that rounds once, from the text to a float, and then to the field's precision. */
  static ValueReader floats(
      DoubleVector.Builder values, boolean coerces, DoubleUnaryOperator precision) {
    return numbers(
        coerces, parser -> appendFinite(precision.applyAsDouble(toFloat(parser)), values));
  }

  static ValueReader doubles(
      DoubleVector.Builder values, boolean coerces, DoubleUnaryOperator precision) {
    return numbers(
        coerces,
        parser -> {
          double number =
              parser.currentToken() == JsonToken.VALUE_STRING
                  ? Double.parseDouble(parser.getText())
                  : parser.getDoubleValue();
          return Double.isFinite(number) && appendFinite(precision.applyAsDouble(number), values);
        });
  }

  private static float toFloat(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      return Float.parseFloat(parser.getText());
    }
    return parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
        ? parser.getFloatValue()
        : (float) parser.getDoubleValue();
  }

  private static boolean appendFinite(double value, DoubleVector.Builder values) {
    if (Double.isFinite(value)) {
      values.append(value);
    }
    return Double.isFinite(value);
  }

  private static boolean appendLong(BigDecimal number, LongVector.Builder values) {
    BigInteger whole = number.scale() > MOST_DECIMALS ? BigInteger.ZERO : wholePart(number);
    if (whole == null || whole.bitLength() >= Long.SIZE) {
      return false;
    }
    values.append(whole.longValue());
    return true;
  }

  /** Null if it has too many digits for any field. An exponent can make them billions. */
  private static @Nullable BigInteger wholePart(BigDecimal number) {
    long digits = (long) number.precision() - number.scale();
    if (digits <= 0 || number.signum() == 0) {
      return BigInteger.ZERO;
    }
    return digits > MOST_DIGITS ? null : number.toBigInteger();
  }

  /** Lets through JSON numbers and, if the field coerces, strings. The empty one is NULL. */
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
}
