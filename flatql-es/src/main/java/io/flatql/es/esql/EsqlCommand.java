package io.flatql.es.esql;

import io.flatql.planner.esql.EsqlExpr;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A command of ES|QL, which works on the rows of the one before it. */
public sealed interface EsqlCommand {
  record Where(EsqlExpr condition) implements EsqlCommand {}

  record Eval(Map<String, EsqlExpr> columns) implements EsqlCommand {}

  record Stats(Map<String, Measure> measures, Map<String, EsqlExpr> keys) implements EsqlCommand {}

  /** Makes a row of each value of a column. */
  record Expand(String column) implements EsqlCommand {}

  record Sort(List<Order> order) implements EsqlCommand {}

  record Limit(long count) implements EsqlCommand {}

  record Keep(List<String> columns) implements EsqlCommand {}

  /** An aggregate function, over the rows that meet the condition if there is one. */
  record Measure(String function, EsqlExpr argument, Optional<EsqlExpr> condition) {
    public static Measure of(String function, EsqlExpr argument) {
      return new Measure(function, argument, Optional.empty());
    }

    public static Measure countOfRows() {
      return of("COUNT", new EsqlExpr.Token("*"));
    }

    public Measure where(EsqlExpr test) {
      return new Measure(function, argument, Optional.of(test));
    }
  }

  record Order(String column, boolean descending, boolean nullsFirst) {
    public static Order descendingBy(String column) {
      return new Order(column, true, false);
    }

    public Order reversed() {
      return new Order(column, !descending, !nullsFirst);
    }
  }
}
