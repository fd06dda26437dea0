package io.flatql.generated;

import io.flatql.QueryResult;
import io.flatql.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rows as text that is equal where the answers are: floating values to nine digits, and either
 * zero.
 */
public final class Answers {
  private static final MathContext FLOATING_DIGITS = new MathContext(9);

  private Answers() {}

  public static List<String> of(QueryResult result, boolean ordered) {
    return of(result.rows().stream().map(Row::values).toList(), ordered);
  }

  public static List<String> of(List<List<Object>> rows, boolean ordered) {
    Stream<String> texts = rows.stream().map(Answers::text);
    return (ordered ? texts : texts.sorted()).toList();
  }

  private static String text(Object cell) {
    if (cell instanceof List<?> list) {
      return list.stream().map(Answers::text).toList().toString();
    }
    if (cell instanceof Number number && Double.isFinite(number.doubleValue())) {
      // Rounding twice keeps two sums that differ in their last bits from falling either side of a
      // tie.
      BigDecimal value =
          number instanceof Double || number instanceof Float
              ? new BigDecimal(number.doubleValue())
                  .round(new MathContext(12))
                  .round(FLOATING_DIGITS)
              : new BigDecimal(number.toString());
      return value.stripTrailingZeros().toPlainString();
    }
    return cell instanceof String string ? "'" + string + "'" : String.valueOf(cell);
  }
}
