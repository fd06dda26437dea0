package io.flatql.cli.files;

import java.math.BigInteger;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What stands before the fraction of a number. The other mark then groups its thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  /** Four groups of digits with dots between them are likelier an address than a number. */
  private static final Pattern IP_ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}");

  private static final Pattern NOT_A_DIGIT = Pattern.compile("\\D");

  /** Accountants write -17.80 as (17.80) or 17.80-. Without a mark, (1) may be a footnote. */
  private static final Pattern ACCOUNTING_NEGATIVE =
      Pattern.compile("(?=.*[.,])(?:\\(\\d.*\\)|\\d.*-)");

  private static final Map<String, Double> NOT_FINITE =
      Map.of(
          "NaN", Double.NaN,
          "nan", Double.NaN,
          "Infinity", Double.POSITIVE_INFINITY,
          "inf", Double.POSITIVE_INFINITY,
          "-Infinity", Double.NEGATIVE_INFINITY,
          "-inf", Double.NEGATIVE_INFINITY);

  private final Pattern number;

  /** A leading zero or plus marks a code or a telephone number, which stays text. */
  DecimalMark(char mark, char grouping) {
    number =
        Pattern.compile(
            "(?<minus>[-−])?(?=[%s]?\\d)".formatted(mark)
                + "(?<whole>0|[1-9]\\d{0,2}(?:[%s'’\\p{Zs}]\\d{3}){1,9}|[1-9]\\d{0,37})?"
                    .formatted(grouping)
                + "(?:[%s](?<fraction>\\d{1,38}))?(?<exponent>[eE][+-]?\\d{1,3})?".formatted(mark));
  }

  /** A Long or a Double, or null if the text is no number, or an integer that is too long. */
  @Nullable Number parse(String text) {
    Matcher parts =
        number.matcher(
            ACCOUNTING_NEGATIVE.matcher(text).matches()
                ? "-" + text.replaceAll("^\\(|[)-]$", "")
                : text);
    if (!parts.matches() || IP_ADDRESS.matcher(text).matches()) {
      return NOT_FINITE.get(text);
    }
    String whole =
        (parts.group("minus") == null ? "" : "-")
            + NOT_A_DIGIT.matcher(Objects.toString(parts.group("whole"), "0")).replaceAll("");
    if (parts.group("fraction") == null && parts.group("exponent") == null) {
      BigInteger integer = new BigInteger(whole);
      return integer.bitLength() < Long.SIZE ? integer.longValue() : null;
    }
    String fraction = Objects.toString(parts.group("fraction"), "0");
    double real =
        Double.parseDouble(whole + "." + fraction + Objects.toString(parts.group("exponent"), ""));
    return Double.isFinite(real) ? real : null;
  }
}
