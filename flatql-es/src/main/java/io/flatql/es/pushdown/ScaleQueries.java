package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.Origin;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Tests of numbers, dates and booleans. The operand never falls as the field grows, so the values
 * that pass a comparison are one run of the field's {@link Scale}, whose ends a search finds.
 */
final class ScaleQueries {
  /** Some values cost a clause each, of which the cluster allows a limited number. */
  private static final int MOST_CLAUSES = 256;

  private record Run(long from, long to) {}

  private final MappedField field;
  private final Scale scale;
  private final int maxTerms;
  private final LongFunction<Object> operandAt;

  ScaleQueries(MappedField field, Scale scale, Expr operand, int maxTerms) {
    this.field = field;
    this.scale = scale;
    this.maxTerms = maxTerms;
    this.operandAt = operandAt(scale, Operands.withoutWidening(operand));
  }

  Graded between(ValueTest.Between test) {
    Run run = run(test.lower(), test.upper());
    return run == null ? Graded.NONE : range(run);
  }

  Graded oneOf(List<Object> values) {
    List<Run> runs = new ArrayList<>(values.size());
    for (Object value : values) {
      ValueTest.Bound bound = new ValueTest.Bound(value, true);
      Run run = run(bound, bound);
      if (run != null) {
        runs.add(run);
      }
    }
    List<JsonNode> terms = new ArrayList<>(runs.size());
    List<Graded> ranges = new ArrayList<>();
    for (Run run : runs) {
      if (isTerm(run, runs.size())) {
        terms.add(scale.term(run.from));
      } else if (ranges.size() <= MOST_CLAUSES) {
        ranges.add(range(run));
      }
    }
    boolean isOneClause = field.isIndexed() && !scale.isDate();
    if (ranges.size() + (isOneClause ? 0 : terms.size()) > MOST_CLAUSES) {
      long from = runs.stream().mapToLong(Run::from).min().orElseThrow();
      long to = runs.stream().mapToLong(Run::to).max().orElseThrow();
      return Graded.superset(
          range(new Run(from, to)).query(), "so many values are asked for as one range");
    }
    ranges.add(0, Graded.exact(Dsl.terms(field.name(), terms, maxTerms)));
    return Graded.or(ranges);
  }

  /**
   * A term on {@code date_nanos} covers a millisecond, one on a runtime date is parsed by the
   * field's format, one before 1970 finds nothing on 8.15, and a lone date reads better as a range.
   */
  private boolean isTerm(Run run, int runs) {
    boolean isRange =
        scale.type() == FieldType.DATE_NANOS
            || (scale.isDate() && (runs == 1 || run.from < 0 || field.origin() == Origin.RUNTIME));
    return run.from == run.to && !isRange && scale.isExactAt(run.from) && scale.isFinite(run.from);
  }

  private Graded range(Run run) {
    if (!scale.isExactAt(run.from) || !scale.isExactAt(run.to)) {
      return Graded.notPushed("the cluster would round so large a bound");
    }
    if (run.from == scale.first() && run.to == scale.last()) {
      return Graded.exact(Dsl.exists(field.name()));
    }
    if (!scale.isFinite(run.from) || !scale.isFinite(run.to)) {
      return withNonFinite(run);
    }
    return Graded.exact(
        scale.type() == FieldType.BOOLEAN
            ? Dsl.term(field.name(), scale.term(run.from))
            : Dsl.onField("range", field.name(), scale.range(run.from, run.to)));
  }

  /** A range takes only finite bounds, and of all queries only {@code terms} finds NaN. */
  private Graded withNonFinite(Run run) {
    List<JsonNode> terms =
        LongStream.of(scale.first(), scale.last() - 1, scale.last())
            .filter(step -> run.from <= step && step <= run.to)
            .mapToObj(scale::term)
            .toList();
    Run finite = new Run(Math.max(run.from, scale.first() + 1), Math.min(run.to, scale.last() - 2));
    return Graded.or(
        List.of(
            finite.from > finite.to ? Graded.NONE : range(finite),
            Graded.exact(Dsl.onField("terms", field.name(), Dsl.array(terms)))));
  }

  /** The steps within the bounds, or null if there are none. */
  private @Nullable Run run(ValueTest.@Nullable Bound lower, ValueTest.@Nullable Bound upper) {
    long from = scale.first();
    long to = scale.last();
    if (lower != null) {
      OptionalLong inside = firstAbove(lower.value(), lower.isIncluded());
      if (inside.isEmpty()) {
        return null;
      }
      from = inside.getAsLong();
    }
    OptionalLong beyond =
        upper == null ? OptionalLong.empty() : firstAbove(upper.value(), !upper.isIncluded());
    if (beyond.isPresent()) {
      if (beyond.getAsLong() <= from) {
        return null;
      }
      to = beyond.getAsLong() - 1;
    }
    return new Run(from, to);
  }

  /** Gallops outwards from a guess, so that a bare column takes two probes, and then bisects. */
  private OptionalLong firstAbove(Object constant, boolean orEqual) {
    LongPredicate isAbove = step -> compare(operandAt.apply(step), constant) > (orEqual ? -1 : 0);
    long near = scale.near(constant);
    boolean goesDown = isAbove.test(near);
    long end = goesDown ? scale.first() : scale.last();
    long far = near;
    long stride = 1;
    do {
      if (far == end) {
        return goesDown ? OptionalLong.of(end) : OptionalLong.empty();
      }
      near = far;
      boolean fits = Long.compareUnsigned(stride, goesDown ? near - end : end - near) < 0;
      far = fits ? near + (goesDown ? -stride : stride) : end;
      stride = Math.max(stride, stride << 1);
    } while (isAbove.test(far) == goesDown);
    long below = Math.min(near, far);
    long above = Math.max(near, far);
    while (above - below > 1) {
      long middle = below + (above - below) / 2;
      if (isAbove.test(middle)) {
        above = middle;
      } else {
        below = middle;
      }
    }
    return OptionalLong.of(above);
  }

  private static LongFunction<Object> operandAt(Scale scale, Expr operand) {
    if (operand instanceof Symbol) {
      return scale::value;
    }
    Symbol column = Exprs.symbols(operand).iterator().next();
    SqlType fieldType = scale.type().sqlType();
    Symbol cell = new Symbol(column.name(), fieldType);
    Expr widened = Coercions.cast(cell, column.type());
    Evaluator evaluator =
        Evaluator.compile(Exprs.replace(operand, Map.of(column, widened)), List.of(cell));
    return step -> {
      Vector input = Vector.constant(fieldType, scale.value(step), 1);
      return Objects.requireNonNull(evaluator.evaluate(new Batch(List.of(input), 1)).get(0));
    };
  }

  /** Compares a value with a constant of its own type or a wider one. */
  private static int compare(Object value, Object constant) {
    if (value instanceof Long left && (constant instanceof Long || constant instanceof Integer)) {
      return Long.compare(left, ((Number) constant).longValue());
    }
    if (value instanceof Number left && constant instanceof Number right) {
      // Adding zero makes the two zeros one.
      return right instanceof Double || right instanceof Float
          ? Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0)
          : decimal(left).compareTo(decimal(right));
    }
    return value instanceof Boolean left
        ? left.compareTo((Boolean) constant)
        : instant(value).compareTo(instant(constant));
  }

  private static BigDecimal decimal(Number number) {
    return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
  }

  private static Instant instant(Object time) {
    return time instanceof LocalDate date
        ? date.atStartOfDay(ZoneOffset.UTC).toInstant()
        : (Instant) time;
  }
}
