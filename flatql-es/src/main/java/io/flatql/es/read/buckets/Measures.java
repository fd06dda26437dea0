package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.Work;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates the calls of an aggregate to metrics, and to expressions of their statistics. */
final class Measures {
  /** The types whose values the cluster can add up and compare as doubles. */
  static final Set<FieldType> NUMBERS =
      EnumSet.of(
          FieldType.BYTE,
          FieldType.SHORT,
          FieldType.INTEGER,
          FieldType.LONG,
          FieldType.HALF_FLOAT,
          FieldType.FLOAT,
          FieldType.DOUBLE,
          FieldType.SCALED_FLOAT,
          FieldType.BOOLEAN,
          FieldType.DATE);

  private static final Set<FieldType> ONLY_SORTED =
      EnumSet.of(
          FieldType.KEYWORD,
          FieldType.FLATTENED_KEY,
          FieldType.WILDCARD,
          FieldType.IP,
          FieldType.DATE_NANOS);

  private static final Set<Metric.Kind> RANKED =
      EnumSet.of(Metric.Kind.DOCUMENTS, Metric.Kind.STATS);

  /** Up to this many values, a count of distinct ones is close to exact. It takes 8 bytes each. */
  private static final int PRECISION = 3_000;

  private final GroupScan scan;
  private final Guards guards;
  private final RequestFallbacks precautions;
  private final Collection<AggregateCall> calls;
  private final Set<AggregateCall> sumsOfMeans;
  private final boolean isOneGroup;
  private final Map<Metric.Statistic, Symbol> statistics = new LinkedHashMap<>();

  Measures(GroupScan scan, Guards guards, RequestFallbacks precautions, Work.Groups work) {
    this.scan = scan;
    this.guards = guards;
    this.precautions = precautions;
    this.calls = work.calls().values();
    this.sumsOfMeans = work.sumsOfMeans();
    this.isOneGroup = work.keys().isEmpty();
  }

  Map<Metric.Statistic, Symbol> statistics() {
    return statistics;
  }

  /** The call's result in terms of {@link #statistics}, if the cluster can compute it. */
  Optional<Expr> translate(AggregateCall call) {
    if (call.has(Trait.ESTIMATE)) {
      return estimate(call).map(value -> cast(value, call.type()));
    }
    return exact(call);
  }

  private Optional<Expr> exact(AggregateCall call) {
    if (call.distinct() || !call.order().isEmpty() || call.arguments().size() > 1) {
      return Optional.empty();
    }
    Optional<? extends Expr> statistic =
        switch (call.handle().builtIn()) {
          case COUNT -> count(call);
          case SUM -> ofColumn(call, Metric.Part.SUM);
          case MIN -> ofColumn(call, Metric.Part.MIN);
          case MAX -> ofColumn(call, Metric.Part.MAX);
          default -> Optional.empty();
        };
    return statistic.map(value -> cast(value, call.type()));
  }

  /** The order of buckets by a call. A count of distinct values is bounded by that of documents. */
  Optional<BucketOrder> ranking(AggregateCall call, boolean descending) {
    if (call.distinct()) {
      return guards
          .query(call.filter())
          .filter(query -> call.is(BuiltIn.COUNT) && call.arguments().size() == 1)
          .map(query -> statistic(Metric.documents(query), Metric.Part.COUNT, ScalarType.BIGINT))
          .flatMap(count -> rankingBy(count, false, descending));
    }
    boolean isMean = call.is(BuiltIn.AVG) && call.type() == ScalarType.DOUBLE;
    return (isMean ? ofColumn(call, Metric.Part.SUM) : exact(call))
        .flatMap(value -> Exprs.symbols(value).stream().findFirst())
        .flatMap(statistic -> rankingBy(statistic, isMean, descending));
  }

  private Optional<BucketOrder> rankingBy(Symbol column, boolean isMean, boolean descending) {
    return statistics.keySet().stream()
        .filter(statistic -> column.equals(statistics.get(statistic)))
        .filter(statistic -> RANKED.contains(statistic.metric().kind()))
        .map(by -> new BucketOrder(by.metric(), isMean ? Metric.Part.AVG : by.part(), descending))
        .findFirst();
  }

  /** The least or greatest value of a field in each bucket. */
  Symbol bound(MappedField field, Metric.Part part) {
    SqlType type = field.type().isDate() ? ScalarType.TIMESTAMP : field.type().sqlType();
    return statistic(new Metric(Metric.Kind.STATS, field, Dsl.ALL), part, type);
  }

  static Expr cast(Expr value, SqlType type) {
    return value.type().equals(type) ? value : new Cast(value, type);
  }

  private Optional<Expr> estimate(AggregateCall call) {
    boolean counts = call.is(BuiltIn.COUNT);
    Symbol column = widenedColumn(call.arguments().get(0));
    MappedField field = column == null ? null : guards.values(column).orElse(null);
    if (column == null
        || field == null
        || call.distinct() != counts
        || !keepsOrder(field, column)) {
      return Optional.empty();
    }
    double parameter = PRECISION;
    if (!counts) {
      if (!(call.arguments().get(1) instanceof Literal given
              && given.value() instanceof Number fraction)
          || !(fraction.doubleValue() >= 0 && fraction.doubleValue() <= 1)
          || !NUMBERS.contains(field.type())
          || !column.type().isNumeric()) {
        return Optional.empty();
      }
      parameter = 100 * fraction.doubleValue();
    }
    JsonNode filter = guards.query(call.filter()).orElse(null);
    if (filter == null || !guards.watch(List.of(column))) {
      return Optional.empty();
    }
    Metric.Kind kind = counts ? Metric.Kind.CARDINALITY : Metric.Kind.PERCENTILES;
    SqlType type = counts ? ScalarType.BIGINT : ScalarType.DOUBLE;
    return Optional.of(
        statistic(new Metric(kind, field, filter, parameter), Metric.Part.MAX, type));
  }

  private Optional<? extends Expr> count(AggregateCall call) {
    Expr condition = call.filter();
    if (!call.arguments().isEmpty()) {
      Expr argument = call.arguments().get(0);
      Symbol column = widenedColumn(argument);
      // The statistics of a sum hold the count already.
      if (column != null && isSummed(column, condition)) {
        return ofColumn(call, Metric.Part.COUNT);
      }
      condition = Exprs.and(condition, new Not(new IsNull(column == null ? argument : column)));
    }
    return guards
        .query(condition)
        .map(query -> statistic(Metric.documents(query), Metric.Part.COUNT, ScalarType.BIGINT));
  }

  private Optional<? extends Expr> ofColumn(AggregateCall call, Metric.Part part) {
    Symbol column = widenedColumn(call.arguments().get(0));
    if (column != null && scan.lacks(column)) {
      return Optional.of(part == Metric.Part.COUNT ? Literal.of(0) : Literal.nullOf(call.type()));
    }
    MappedField field = column == null ? null : guards.values(column).orElse(null);
    if (column == null || field == null || !keepsOrder(field, column)) {
      return Optional.empty();
    }
    boolean isExtreme = part == Metric.Part.MIN || part == Metric.Part.MAX;
    boolean sorts =
        ONLY_SORTED.contains(field.type())
            || (isExtreme && precautions.sortsExtremes() && field.type() == FieldType.LONG);
    if (sorts ? !isExtreme : !NUMBERS.contains(field.type())) {
      return Optional.empty();
    }
    JsonNode filter = guards.query(call.filter()).orElse(null);
    if (filter == null) {
      return Optional.empty();
    }
    guards.use(column);
    boolean isLeast = part == Metric.Part.MIN;
    Metric metric = new Metric(Metric.Kind.STATS, field, filter);
    if (sorts) {
      Metric.Kind kind = isLeast ? Metric.Kind.SORTED_MIN : Metric.Kind.SORTED_MAX;
      metric = new Metric(kind, field, Dsl.and(filter, Dsl.exists(field.name())));
    } else if (isExtreme && canBeLookedUp(column, filter)) {
      metric = new Metric(isLeast ? Metric.Kind.MIN : Metric.Kind.MAX, field, filter);
    }
    if (metric.kind() != Metric.Kind.STATS) {
      guards.requireScalar(field);
    }
    return Optional.of(statistic(metric, part, typeOf(part, field, call)));
  }

  /** A sum of longs may be rounded if the call takes them as doubles, or only a mean reads it. */
  private SqlType typeOf(Metric.Part part, MappedField field, AggregateCall call) {
    SqlType own = field.type().sqlType();
    return switch (part) {
      case COUNT -> ScalarType.BIGINT;
      case SUM ->
          call.type().isFloating()
                  || (sumsOfMeans.contains(call) && precautions.writesPerBucket() == 0)
              ? ScalarType.DOUBLE
              : ScalarType.BIGINT;
      case MIN, MAX -> own;
      case AVG -> ScalarType.DOUBLE;
    };
  }

  /** Whether the field's values compare as the column's do: it may have become text. */
  private static boolean keepsOrder(MappedField field, Symbol column) {
    return column.type() != ScalarType.VARCHAR || field.type().sqlType() == ScalarType.VARCHAR;
  }

  private boolean canBeLookedUp(Symbol column, JsonNode filter) {
    return isOneGroup
        && filter.equals(Dsl.ALL)
        && scan.filter().equals(Dsl.ALL)
        && !isSummed(column, Literal.TRUE);
  }

  private boolean isSummed(Symbol column, Expr filter) {
    return calls.stream()
        .anyMatch(
            call ->
                call.is(BuiltIn.SUM)
                    && call.filter().equals(filter)
                    && column.equals(widenedColumn(call.arguments().get(0))));
  }

  private Symbol statistic(Metric metric, Metric.Part part, SqlType type) {
    return statistics.computeIfAbsent(
        new Metric.Statistic(metric, part, type), key -> new Symbol(part.name(), type));
  }

  /** The column under casts that keep its numbers, or turn them into doubles. */
  static @Nullable Symbol widenedColumn(Expr value) {
    if (value instanceof Cast cast
        && cast.operand().type().isNumeric()
        && cast.type() != ScalarType.FLOAT
        && Coercions.commonType(cast.operand().type(), cast.type())
            .equals(Optional.of(cast.type()))) {
      return widenedColumn(cast.operand());
    }
    return value instanceof Symbol column ? column : null;
  }
}
