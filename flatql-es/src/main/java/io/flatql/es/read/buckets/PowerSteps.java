package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Derives ranges from {@code floor(log(x))}, one for each power of the base. As with {@link
 * HistogramSteps}, each bucket is checked afterwards.
 */
record PowerSteps(Symbol column, double base) {
  private static final Map<BuiltIn, Double> BASES =
      Map.of(BuiltIn.LOG10, 10.0, BuiltIn.LOG2, 2.0, BuiltIn.LN, Math.E);

  /** The steps are looked for between these. Any values beyond share a bucket. */
  private static final double LEAST_FRACTION = 1e-6;

  private static final double GREATEST = 1e15;

  static Optional<PowerSteps> of(Expr step) {
    if (step instanceof Call floor
        && floor.is(BuiltIn.FLOOR)
        && floor.arguments().get(0) instanceof Call logarithm
        && logarithm.arguments().size() == 1) {
      Double base = BASES.get(logarithm.handle().builtIn());
      Symbol column = Measures.widenedColumn(logarithm.arguments().get(0));
      return base == null || column == null
          ? Optional.empty()
          : Optional.of(new PowerSteps(column, base));
    }
    return Optional.empty();
  }

  /** Queries of which each document matches one. The first has those without a value. */
  List<JsonNode> ranges(MappedField field) {
    boolean isOfIntegers = field.type().sqlType().isInteger();
    double greatest = isOfIntegers && field.type() != FieldType.LONG ? Integer.MAX_VALUE : GREATEST;
    List<JsonNode> bounds = new ArrayList<>();
    int exponent = isOfIntegers ? 0 : (int) (Math.log(LEAST_FRACTION) / Math.log(base));
    for (; Math.pow(base, exponent) <= greatest; exponent++) {
      double power = Math.pow(base, exponent);
      bounds.add(
          isOfIntegers ? LongNode.valueOf((long) Math.ceil(power)) : DoubleNode.valueOf(power));
    }
    List<JsonNode> ranges = new ArrayList<>(List.of(Dsl.not(Dsl.exists(field.name()))));
    for (int i = 0; i <= bounds.size(); i++) {
      ObjectNode limits = Dsl.object();
      if (i > 0) {
        limits.set("gte", bounds.get(i - 1));
      }
      if (i < bounds.size()) {
        limits.set("lt", bounds.get(i));
      }
      ranges.add(Dsl.object().set("range", Dsl.object().set(field.name(), limits)));
    }
    return ranges;
  }
}
