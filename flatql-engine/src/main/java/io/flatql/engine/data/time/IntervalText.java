package io.flatql.engine.data.time;

import static io.flatql.engine.data.time.Micros.PER_HOUR;
import static io.flatql.engine.data.time.Micros.PER_MINUTE;
import static io.flatql.engine.data.time.Micros.PER_SECOND;
import static io.flatql.planner.type.IntervalValue.DAYS_PER_MONTH;
import static io.flatql.planner.type.IntervalValue.MICROS_PER_DAY;

import io.flatql.planner.type.IntervalValue;
import java.time.DateTimeException;
import java.util.StringJoiner;

/**
 * Reads and writes intervals as CAST does. Bad text throws {@link DateTimeException}, and a length
 * out of range {@link ArithmeticException}.
 */
public final class IntervalText {

  private static final double BILLION = 1e9;

  private IntervalText() {}

  /** Reads terms such as "1.5 days" and "02:30:00", and then an optional "ago". */
  public static IntervalValue parse(String text) {
    TextCursor cursor = new TextCursor(text.strip());
    cursor.skip('@');
    cursor.skipSpaces();
    IntervalValue total = term(cursor, true);
    while (true) {
      cursor.skipSpaces();
      boolean ago = cursor.skip("ago");
      if (cursor.atEnd()) {
        return ago ? Intervals.negate(total) : total;
      }
      cursor.require(!ago);
      total = Intervals.add(total, term(cursor, false));
    }
  }

  public static String format(IntervalValue interval) {
    StringJoiner text = new StringJoiner(" ");
    addTerm(text, DatePart.YEAR, interval);
    addTerm(text, DatePart.MONTH, interval);
    addTerm(text, DatePart.DAY, interval);
    long micros = interval.micros();
    if (micros != 0 || text.length() == 0) {
      text.add(
          TimeText.appendClock(
              new StringBuilder(micros < 0 ? "-" : ""),
              Math.abs(micros / PER_SECOND),
              Math.abs(micros % PER_SECOND) * Micros.NANOS));
    }
    return text.toString();
  }

  private static void addTerm(StringJoiner text, DatePart unit, IntervalValue interval) {
    long count = unit.of(interval);
    if (count != 0) {
      text.add(count + " " + unit + (Math.abs(count) == 1 ? "" : "s"));
    }
  }

  private static IntervalValue term(TextCursor cursor, boolean first) {
    boolean negative = !cursor.skip('+') && cursor.skip('-');
    long whole = cursor.number(TextCursor.MOST_DIGITS);
    if (cursor.atDigit()) {
      whole = Math.addExact(Math.multiplyExact(whole, 10L), cursor.number(1));
    }
    IntervalValue length = cursor.skip(':') ? clock(cursor, whole) : counted(cursor, whole, first);
    return negative ? Intervals.negate(length) : length;
  }

  private static IntervalValue clock(TextCursor cursor, long hours) {
    long micros = cursor.atEnd() ? 0 : cursor.number(2, 0, 59) * PER_MINUTE;
    if (cursor.skip(':') && !cursor.atEnd()) {
      micros += cursor.number(2, 0, 59) * PER_SECOND;
      micros += cursor.skip('.') ? cursor.fraction(Integer.MAX_VALUE) / Micros.NANOS : 0;
    }
    return new IntervalValue(0, 0, Math.addExact(Math.multiplyExact(hours, PER_HOUR), micros));
  }

  private static IntervalValue counted(TextCursor cursor, long whole, boolean first) {
    double fraction = cursor.skip('.') ? cursor.fraction(Integer.MAX_VALUE) / BILLION : 0;
    cursor.skipSpaces();
    DatePart unit =
        first && cursor.atEnd() ? DatePart.SECOND : DatePart.find(cursor.take(Character::isLetter));
    if (unit == null || !unit.isUnit()) {
      throw new DateTimeException("unknown unit");
    }
    IntervalValue length = unit.length();
    double months = fraction * length.months();
    boolean spillsIntoDays = unit == DatePart.MONTH || unit == DatePart.QUARTER;
    long micros = Math.round(fraction * (length.days() * MICROS_PER_DAY + length.micros()));
    IntervalValue part =
        months == 0
            ? Intervals.elapsed(micros)
            : Intervals.of(
                (long) months, spillsIntoDays ? (long) (months % 1 * DAYS_PER_MONTH) : 0, 0);
    return Intervals.add(Intervals.multiply(length, whole), part);
  }
}
