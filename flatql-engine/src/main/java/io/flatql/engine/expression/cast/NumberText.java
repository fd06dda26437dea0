package io.flatql.engine.expression.cast;

import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.FLOAT;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads and writes numbers and booleans as CAST does. */
public final class NumberText {
  private static final int LEAST_PLAIN_EXPONENT = -4;
  private static final int GREATEST_PLAIN_EXPONENT = 15;

  /** More digits than this cannot change a rounded result, and are slow to read. */
  private static final int LONGEST_EXACT = 2000;

  private NumberText() {}

  /** The Java value of the text. Bad text gives null, or throws {@link NumberFormatException}. */
  static @Nullable Object parse(String text, SqlType type) {
    if (type == BOOLEAN) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "true", "t", "yes", "y", "1" -> true;
        case "false", "f", "no", "n", "0" -> false;
        default -> null;
      };
    }
    if (type.isInteger() && isShortInteger(text)) {
      long value = Long.parseLong(text);
      return Coercions.holds(type, value) ? value : null;
    }
    String number = withoutSeparators(text.strip());
    if (type.isFloating()) {
      return parseFloating(number, type);
    }
    if (number.length() > LONGEST_EXACT) {
      return null;
    }
    int radix = type.isInteger() ? radix(number) : 10;
    if (radix != 10) {
      return NumberCasts.fit(new BigDecimal(new BigInteger(number.substring(2), radix)), type);
    }
    return isDecimal(number) ? NumberCasts.fit(new BigDecimal(number), type) : null;
  }

  /** The fewest digits that read back as the same value. */
  static String format(double value, SqlType type) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value < 0 ? "-inf" : "inf";
    }
    // Double.toString gives more digits than are needed for some values before Java 19.
    String shortest =
        type == FLOAT
            ? NumberOutput.toString((float) value, true)
            : NumberOutput.toString(value, true);
    if (shortest.indexOf('E') < 0) {
      return shortest;
    }
    BigDecimal decimal = new BigDecimal(shortest).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= LEAST_PLAIN_EXPONENT && exponent <= GREATEST_PLAIN_EXPONENT) {
      return decimal.toPlainString() + (decimal.scale() > 0 ? "" : ".0");
    }
    return scientific(decimal, decimal.precision() - 1);
  }

  /** A number such as 1.50e+03, with as many places as it needs or more. */
  public static String scientific(BigDecimal value, int places) {
    int exponent = value.signum() == 0 ? 0 : value.precision() - value.scale() - 1;
    return value
            .scaleByPowerOfTen(-exponent)
            .setScale(places, RoundingMode.UNNECESSARY)
            .toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  static String format(BigDecimal value, DecimalType type) {
    String text = value.toPlainString();
    return type.wholeDigits() == 0 ? text.replace("0.", ".") : text;
  }

  private static @Nullable Object parseFloating(String number, SqlType type) {
    if (isDecimal(number)) {
      return type == FLOAT ? Float.parseFloat(number) : Double.parseDouble(number);
    }
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  private static boolean isShortInteger(String text) {
    for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return text.length() <= DecimalType.MAX_LONG_PRECISION;
  }

  /** Rules out what Java reads and SQL does not: other scripts' digits, suffixes and hex floats. */
  private static boolean isDecimal(String number) {
    boolean anyDigit = false;
    for (int i = 0; i < number.length(); i++) {
      char next = number.charAt(i);
      if (next >= '0' && next <= '9') {
        anyDigit = true;
      } else if ("+-.eE".indexOf(next) < 0) {
        return false;
      }
    }
    return anyDigit;
  }

  private static int radix(String number) {
    if (number.length() < 3 || number.charAt(0) != '0' || !isDigit(number, 2)) {
      return 10;
    }
    return switch (number.charAt(1)) {
      case 'x', 'X' -> 16;
      case 'b', 'B' -> 2;
      default -> 10;
    };
  }

  /** Drops the underscores that stand between two digits. */
  private static String withoutSeparators(String number) {
    for (int at = number.indexOf('_'); at >= 0; at = number.indexOf('_', at + 1)) {
      if (!isDigit(number, at - 1) || !isDigit(number, at + 1)) {
        return number;
      }
    }
    return number.replace("_", "");
  }

  private static boolean isDigit(String number, int at) {
    return at >= 0 && at < number.length() && HexFormat.isHexDigit(number.charAt(at));
  }
}
