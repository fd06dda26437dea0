package io.flatql.engine.expression.scalar;

import static io.flatql.planner.type.ScalarType.BOOLEAN;

import io.flatql.engine.expression.cast.NumberText;
import io.flatql.engine.expression.cast.ValueText;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Decimals;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One conversion of printf, such as {@code %-8.2f}, applied to the arguments of one row. */
final class Printf {
  /** An optional position, flags, width, precision, an ignored length and the conversion. */
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%(?:(\\d{1,4})\\$)?([-+ #0,'_]*)(\\d{1,9}|\\*)?(?:\\.(\\*|\\d{0,9}))?[hlLjzt]*(.?)");

  private static final int DEFAULT_PRECISION = 6;
  private static final int MOST_PRECISION = 1000;

  private final ArgumentRow row;
  private int nextArgument = 1;
  private String flags = "";
  private int precision;

  private Printf(ArgumentRow row) {
    this.row = row;
  }

  static String format(ArgumentRow row) {
    String format = row.text(0);
    Printf printf = new Printf(row);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', copied)) {
      result.append(format, copied, at);
      if (printf.isPlain(format, at)) {
        result.append(printf.plain());
        copied = at + 2;
      } else {
        Matcher match = CONVERSION.matcher(format);
        // Every part after the percent sign is optional, so this always matches.
        var unused = match.find(at);
        result.append(match.group().equals("%%") ? "%" : printf.convert(match));
        copied = match.end();
      }
    }
    return result.append(format, copied, format.length()).toString();
  }

  /** Whether the conversion writes its argument as a cast would. Most do, and need no parsing. */
  private boolean isPlain(String format, int at) {
    return format.startsWith("%s", at)
        || (format.startsWith("%d", at) && row.type(argument(nextArgument)).isInteger());
  }

  private String plain() {
    String text = ValueText.format(row.vector(argument(nextArgument++)), row.index());
    row.willProduce(text.length());
    return text;
  }

  private String convert(Matcher match) {
    long width = count(match.group(3), 0);
    flags = match.group(2) + (width < 0 ? "-" : "") + (match.group().endsWith(".d") ? "." : "");
    precision = (int) Math.min(Integer.MAX_VALUE, Math.max(-1, count(match.group(4), -1)));
    int argument =
        argument(match.group(1) == null ? nextArgument++ : Integer.parseInt(match.group(1)));
    String conversion = match.group(5);
    boolean number = !conversion.equals("s") && !conversion.equals("c");
    if (number && precision > MOST_PRECISION) {
      throw FunctionGroup.invalid("printf writes at most " + MOST_PRECISION + " digits");
    }
    String text =
        switch (conversion) {
          case "s" -> text(argument);
          case "c" -> EncodingFunctions.chr(integer(argument).longValue());
          case "d", "i" -> digits(integer(argument), 10, "");
          case "u" -> digits(unsigned(argument), 10, "");
          case "x" -> digits(unsigned(argument), 16, "0x");
          case "X" -> digits(unsigned(argument), 16, "0x").toUpperCase(Locale.ROOT);
          case "o" -> digits(unsigned(argument), 8, "0");
          case "b" -> digits(unsigned(argument), 2, "0b");
          case "f", "e", "g" -> real(argument, conversion);
          case "F", "E", "G" ->
              real(argument, conversion.toLowerCase(Locale.ROOT)).toUpperCase(Locale.ROOT);
          default -> throw FunctionGroup.invalid("printf has no conversion " + match.group());
        };
    row.willProduce(Math.max(Math.abs((double) width), text.length()));
    return pad(text, (int) Math.abs(width), number);
  }

  private long count(@Nullable String written, long absent) {
    if (written == null) {
      return absent;
    }
    return written.equals("*")
        ? integer(argument(nextArgument++)).longValueExact()
        : Long.parseLong("0" + written);
  }

  private int argument(int position) {
    if (position < 1 || position >= row.argumentCount()) {
      throw FunctionGroup.invalid("The format of printf needs an argument " + position);
    }
    return position;
  }

  private String text(int argument) {
    String text = ValueText.format(row.vector(argument), row.index());
    return precision < 0 ? text : Slice.between(1, precision, Slice.sizeOf(text)).of(text);
  }

  private BigInteger integer(int argument) {
    SqlType type = row.type(argument);
    if (type != BOOLEAN && (!type.isNumeric() || type.isFloating() || Decimals.scale(type) > 0)) {
      throw FunctionGroup.invalid("The format of printf needs an integer, and not " + type);
    }
    return row.decimal(argument).toBigInteger();
  }

  private BigInteger unsigned(int argument) {
    BigInteger value = integer(argument);
    return value.signum() < 0 ? value.add(BigInteger.ONE.shiftLeft(Long.SIZE)) : value;
  }

  private String digits(BigInteger value, int radix, String prefix) {
    String digits = value.abs().toString(radix);
    digits = "0".repeat(Math.max(0, precision - digits.length())) + digits;
    boolean prefixed = flags.contains("#") && value.signum() != 0;
    return signed(value.signum() < 0, (prefixed ? prefix : "") + grouped(digits));
  }

  private String real(int argument, String conversion) {
    if (!row.type(argument).isNumeric()) {
      throw FunctionGroup.invalid(
          "The format of printf needs a number, and not " + row.type(argument));
    }
    if (flags.contains("#")) {
      throw new QueryException(ErrorCode.UNSUPPORTED, "printf takes the flag # only for integers");
    }
    double value =
        row.type(argument).isFloating() ? row.real(argument) : row.decimal(argument).doubleValue();
    boolean negative = Double.compare(value, 0) < 0;
    if (!Double.isFinite(value)) {
      flags = flags.replace("0", "");
      return signed(negative, Double.isNaN(value) ? "nan" : "inf");
    }
    BigDecimal exact = new BigDecimal(Math.abs(value));
    int places = precision < 0 ? DEFAULT_PRECISION : precision;
    return signed(
        negative,
        switch (conversion) {
          case "f" -> grouped(exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString());
          case "e" -> NumberText.scientific(significant(exact, places + 1), places);
          default -> general(significant(exact, Math.max(1, places)), Math.max(1, places));
        });
  }

  private String general(BigDecimal rounded, int digits) {
    BigDecimal shortest = rounded.stripTrailingZeros();
    int exponent = shortest.precision() - shortest.scale() - 1;
    return exponent < -4 || exponent >= digits
        ? NumberText.scientific(shortest, shortest.precision() - 1)
        : grouped(shortest.toPlainString());
  }

  private static BigDecimal significant(BigDecimal exact, int digits) {
    return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private String grouped(String digits) {
    StringBuilder grouped = new StringBuilder(digits);
    for (char separator : ",'_.".toCharArray()) {
      if (flags.indexOf(separator) >= 0) {
        int point = digits.contains(".") ? digits.indexOf('.') : digits.length();
        for (int at = point - 3; at > 0; at -= 3) {
          grouped.insert(at, separator);
        }
        break;
      }
    }
    return grouped.toString();
  }

  private String signed(boolean negative, String digits) {
    if (negative || flags.contains("+")) {
      return (negative ? "-" : "+") + digits;
    }
    return flags.contains(" ") ? " " + digits : digits;
  }

  private String pad(String text, int width, boolean number) {
    int missing = Math.max(0, width - Slice.sizeOf(text));
    if (flags.contains("-")) {
      return text + " ".repeat(missing);
    }
    if (!number || !flags.contains("0")) {
      return " ".repeat(missing) + text;
    }
    int sign = "+- ".indexOf(text.charAt(0)) >= 0 ? 1 : 0;
    int lead = text.regionMatches(true, sign, "0x", 0, 2) ? sign + 2 : sign;
    return text.substring(0, lead) + "0".repeat(missing) + text.substring(lead);
  }
}
