package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.pushdown.ValueScale.Run;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.MonotoneChain;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Tests of numbers, dates and booleans, as runs of the steps of the field's {@link ValueScale}. */
final class ScaleQueries {
  /** Some values cost a clause each, of which the cluster allows a limited number. */
  private static final int MOST_CLAUSES = 256;

  private final MappedField field;
  private final ValueScale scale;
  private final int maxTerms;

  ScaleQueries(MappedField field, ValueScale scale, int maxTerms) {
    this.field = field;
    this.scale = scale;
    this.maxTerms = maxTerms;
  }

  /** Translates a {@link ValueTest.Between} or a {@link ValueTest.OneOf}. */
  GradedQuery translate(ValueTest test) {
    Expr operand = Operands.withoutWidening(test.operand());
    if (!(operand instanceof Symbol)) {
      return inverted(operand, test);
    }
    if (test instanceof ValueTest.Between between) {
      Run run = run(between.lower(), between.upper());
      return run == null ? GradedQuery.NONE : range(run);
    }
    return oneOf(((ValueTest.OneOf) test).values());
  }

  /** The documents that hold one of the values. */
  GradedQuery oneOf(List<Object> values) {
    List<Run> runs = new ArrayList<>(values.size());
    for (Object value : values) {
      ValueTest.Bound bound = new ValueTest.Bound(value, true);
      Run run = run(bound, bound);
      if (run != null) {
        runs.add(run);
      }
    }
    return anyOf(runs);
  }

  /** Documents for which the operand may fail are fetched too, so that the engine reports it. */
  private GradedQuery inverted(Expr operand, ValueTest test) {
    Symbol column = Exprs.symbols(operand).iterator().next();
    Expr cell = Coercions.cast(new Symbol(column.name(), scale.type().sqlType()), column.type());
    MonotoneChain chain =
        MonotoneChain.of(Exprs.replace(operand, Map.of(column, cell))).orElse(null);
    if (chain == null) {
      return GradedQuery.notPushed(Operands.obstacle(operand));
    }
    ChainSearch search = new ChainSearch(scale, chain, test);
    GradedQuery passing = anyOf(search.passing());
    JsonNode failing = anyOf(search.failing()).query();
    return new GradedQuery(Dsl.or(passing.query(), failing), failing, passing.flaw());
  }

  private GradedQuery anyOf(List<Run> runs) {
    List<JsonNode> terms = new ArrayList<>(runs.size());
    List<GradedQuery> ranges = new ArrayList<>();
    for (Run run : runs) {
      if (isTerm(run, runs.size())) {
        terms.add(scale.term(run.from()));
      } else if (ranges.size() <= MOST_CLAUSES) {
        ranges.add(range(run));
      }
    }
    boolean isOneClause = field.isIndexed() && !scale.isDate();
    if (ranges.size() + (isOneClause ? 0 : terms.size()) > MOST_CLAUSES) {
      long from = runs.stream().mapToLong(Run::from).min().orElseThrow();
      long to = runs.stream().mapToLong(Run::to).max().orElseThrow();
      return GradedQuery.superset(
          range(new Run(from, to)).query(), "so many values are asked for as one range");
    }
    ranges.add(0, GradedQuery.exact(Dsl.terms(field.name(), terms, maxTerms)));
    return GradedQuery.or(ranges);
  }

  /**
   * A term on {@code date_nanos} covers a millisecond, one on a runtime date is parsed by the
   * field's format, one before 1970 finds nothing on 8.15, and a lone date reads better as a range.
   */
  private boolean isTerm(Run run, int runs) {
    boolean isRange =
        scale.type() == FieldType.DATE_NANOS
            || (scale.isDate()
                && (runs == 1 || run.from() < 0 || field.origin() == ValueOrigin.RUNTIME));
    return run.from() == run.to()
        && !isRange
        && scale.isExactAt(run.from())
        && scale.isFinite(run.from());
  }

  private GradedQuery range(Run run) {
    if (!scale.isExactAt(run.from()) || !scale.isExactAt(run.to())) {
      return GradedQuery.notPushed("the cluster would round so large a bound");
    }
    if (run.from() == scale.first() && run.to() == scale.last()) {
      return GradedQuery.exact(Dsl.exists(field.name()));
    }
    if (!scale.isFinite(run.from()) || !scale.isFinite(run.to())) {
      return withNonFinite(run);
    }
    return GradedQuery.exact(
        scale.type() == FieldType.BOOLEAN
            ? Dsl.term(field.name(), scale.term(run.from()))
            : Dsl.onField("range", field.name(), scale.range(run.from(), run.to())));
  }

  /** A range takes only finite bounds, and of all queries only {@code terms} finds NaN. */
  private GradedQuery withNonFinite(Run run) {
    List<JsonNode> terms =
        LongStream.of(scale.first(), scale.last() - 1, scale.last())
            .filter(step -> run.from() <= step && step <= run.to())
            .mapToObj(scale::term)
            .toList();
    Run finite =
        new Run(Math.max(run.from(), scale.first() + 1), Math.min(run.to(), scale.last() - 2));
    return GradedQuery.or(
        List.of(
            finite.from() > finite.to() ? GradedQuery.NONE : range(finite),
            GradedQuery.exact(Dsl.onField("terms", field.name(), Dsl.array(terms)))));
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

  /** Gallops outwards from a guess, so that most constants take two probes, and then bisects. */
  private OptionalLong firstAbove(Object constant, boolean orEqual) {
    LongPredicate isAbove =
        step -> ValueScale.compare(scale.value(step), constant) > (orEqual ? -1 : 0);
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
}
