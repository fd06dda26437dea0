package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.Json;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate as buckets with statistics. Its request also counts what shows whether the reply is
 * exact: the documents, those that have each field, and those that the index misrepresents.
 */
public final class BucketPlan {
  private static final Set<FieldType> EXACT_AS_DOUBLES =
      EnumSet.of(
          FieldType.BYTE,
          FieldType.SHORT,
          FieldType.INTEGER,
          FieldType.LONG,
          FieldType.HALF_FLOAT,
          FieldType.FLOAT,
          FieldType.DOUBLE,
          FieldType.BOOLEAN,
          FieldType.DATE);

  private final GroupScan scan;
  private final Map<Symbol, Expr> keys;
  private final Map<Symbol, AggregateCall> calls;
  private final Symbol documents = new Symbol("documents", ScalarType.BIGINT);
  private final List<Buckets.Level> levels = new ArrayList<>();
  private final Map<String, Buckets.Metric> metrics = new LinkedHashMap<>();
  private final Map<Symbol, Expr> results = new LinkedHashMap<>();
  private final List<JsonNode> doubts = new ArrayList<>();

  private BucketPlan(GroupScan scan, Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls) {
    this.scan = scan;
    this.keys = keys;
    this.calls = calls;
    doubts.add(scan.guard());
  }

  public static Optional<BucketPlan> of(
      GroupScan scan,
      Map<Symbol, Expr> keys,
      Map<Symbol, AggregateCall> calls,
      Consumer<String> refusal) {
    BucketPlan plan = new BucketPlan(scan, keys, calls);
    Optional<String> obstacle = plan.translate();
    obstacle.ifPresent(refusal);
    return obstacle.isEmpty() ? Optional.of(plan) : Optional.empty();
  }

  GroupScan scan() {
    return scan;
  }

  List<Symbol> layout() {
    return List.copyOf(results.keySet());
  }

  List<Buckets.Level> levels() {
    return levels;
  }

  /** Matches the documents whose doc values, or whose match of the query, cannot be trusted. */
  JsonNode doubt() {
    return Dsl.or(doubts);
  }

  ObjectNode body(JsonNode filter, int size, boolean countsDoubts) {
    ObjectNode aggregations = aggregations(size);
    int position = 0;
    for (Buckets.Metric metric : metrics.values()) {
      aggregations.putObject(Buckets.HAVING + position++).set("filter", Dsl.exists(metric.field()));
    }
    if (countsDoubts && !doubt().equals(Dsl.NONE)) {
      aggregations.putObject(Buckets.DOUBTFUL).set("filter", scan.onlyInGroup(doubt()));
    }
    ObjectNode body = Searches.countBody(filter);
    return aggregations.isEmpty() ? body : body.set("aggs", aggregations);
  }

  Buckets decode(Reply reply, int size) {
    return Buckets.decode(reply, size, levels, documents, List.copyOf(metrics.values()));
  }

  /** The keys and calls, from decoded buckets. */
  Batch results(Buckets buckets) {
    return Projection.compile(List.copyOf(results.values()), buckets.layout())
        .evaluate(buckets.rows());
  }

  /** Fetched rows, each as a group of its own. */
  Operator oneRowGroups(GroupScan part, BiFunction<GroupScan, List<Symbol>, Operator> rows) {
    Map<Symbol, Expr> columns = new LinkedHashMap<>(keys);
    calls.forEach((result, call) -> columns.put(result, ofOneRow(call)));
    return new ProjectOperator(
        rows.apply(part, List.copyOf(Exprs.symbols(columns.values()))), columns);
  }

  private static Expr ofOneRow(AggregateCall call) {
    if (call.arguments().isEmpty()) {
      return cast(Literal.of(1), call.type());
    }
    Expr value = call.arguments().get(0);
    return cast(
        call.is(BuiltIn.COUNT)
            ? new Case(List.of(new Case.When(new IsNull(value), Literal.of(0))), Literal.of(1))
            : value,
        call.type());
  }

  private Optional<String> translate() {
    if (!scan.searches().can(Capability.AGGREGATIONS)) {
      return Optional.of("the cluster is given no aggregations");
    }
    if (!scan.query().rechecks().isEmpty()) {
      return Optional.of(
          "the engine must first check " + Items.join(scan.query().rechecks(), " and "));
    }
    for (Map.Entry<Symbol, Expr> key : keys.entrySet()) {
      if (!addKey(key.getKey(), key.getValue())) {
        return Optional.of("the cluster cannot group by " + key.getValue() + " exactly");
      }
    }
    for (Map.Entry<Symbol, AggregateCall> call : calls.entrySet()) {
      if (!addCall(call.getKey(), call.getValue())) {
        return Optional.of("the cluster cannot compute " + call.getValue() + " exactly");
      }
    }
    return scan.query().watched().stream()
        .filter(column -> !scan.lacks(column) && metric(column, false) == null)
        .findFirst()
        .map(column -> "the cluster cannot tell whether " + column + " holds arrays");
  }

  private boolean addKey(Symbol result, Expr key) {
    Set<Symbol> read = Exprs.symbols(key);
    if (read.stream().allMatch(scan::lacks)) {
      results.put(result, withNulls(key, read));
      return true;
    }
    Symbol column = read.iterator().next();
    IndexedField values = read.size() == 1 ? scan.comparableValues(column).orElse(null) : null;
    FieldType type = values == null ? FieldType.OTHER : values.field().type();
    ObjectNode interval =
        type == FieldType.DATE && column.type().isTimestamp()
            ? DateBuckets.interval(key).orElse(null)
            : null;
    boolean exactKeys = EXACT_AS_DOUBLES.contains(type) || type.sqlType().isTextual();
    if (values == null
        || !exactKeys
        || values.field().isCounter()
        || !(key instanceof Symbol || interval != null)) {
      return false;
    }
    if (interval != null) {
      // Two values of a document in one bucket count as one, so only their number reveals them.
      metric(column, false);
    }
    doubts.add(values.guard());
    Symbol bucket = new Symbol(column.name(), type.sqlType());
    levels.add(new Buckets.Level(bucket, values.field().name(), type, interval));
    results.put(result, Exprs.replace(key, Map.of(column, cast(bucket, column.type()))));
    return true;
  }

  private boolean addCall(Symbol result, AggregateCall call) {
    boolean counts = call.is(BuiltIn.COUNT);
    Set<Symbol> read = Exprs.symbols(call.arguments());
    if (read.stream().allMatch(scan::lacks)) {
      results.put(
          result,
          !counts ? Literal.nullOf(call.type()) : read.isEmpty() ? documents : Literal.of(0));
      return true;
    }
    Symbol column = read.iterator().next();
    Buckets.Metric metric =
        counts || column.type() != ScalarType.VARCHAR ? metric(column, !counts) : null;
    if (metric == null) {
      return false;
    }
    Symbol statistic =
        switch (call.handle().builtIn()) {
          case COUNT -> metric.count();
          case SUM -> metric.sum();
          case MIN -> metric.min();
          default -> metric.max();
        };
    results.put(result, cast(statistic, call.type()));
    return true;
  }

  private Buckets.@Nullable Metric metric(Symbol column, boolean withStatistics) {
    IndexedField values = scan.comparableValues(column).orElse(null);
    if (values == null || (withStatistics && !EXACT_AS_DOUBLES.contains(values.field().type()))) {
      return null;
    }
    doubts.add(values.guard());
    Buckets.Metric metric =
        metrics.computeIfAbsent(
            values.field().name(),
            name -> Buckets.Metric.of(name, values.field().type().sqlType()));
    if (withStatistics) {
      metric = metric.withStatistics();
      metrics.put(metric.field(), metric);
    }
    return metric;
  }

  private ObjectNode aggregations(int size) {
    if (levels.isEmpty()) {
      return statistics();
    }
    ObjectNode aggregations = Dsl.object();
    if (levels.size() == 1) {
      aggregations.set(Buckets.GROUPS, byOneKey(levels.get(0), size));
      aggregations
          .putObject(Buckets.NULLS)
          .set("filter", Dsl.not(Dsl.exists(levels.get(0).field())));
    } else {
      aggregations.set(Buckets.GROUPS, bySeveralKeys(size));
    }
    if (!metrics.isEmpty()) {
      aggregations.forEach(buckets -> ((ObjectNode) buckets).set("aggs", statistics()));
    }
    return aggregations;
  }

  private ObjectNode statistics() {
    ObjectNode statistics = Dsl.object();
    for (Buckets.Metric metric : metrics.values()) {
      statistics.set(
          Buckets.METRIC + statistics.size(),
          Json.onField(metric.hasStatistics() ? "stats" : "value_count", metric.field()));
    }
    return statistics;
  }

  private static ObjectNode byOneKey(Buckets.Level key, int size) {
    ObjectNode groups = Dsl.object();
    if (key.interval() == null) {
      source(groups, key)
          .put("size", size)
          .put("shard_size", size)
          .put("collect_mode", "depth_first")
          .putObject("order")
          .put("_key", "asc");
    } else {
      source(groups, key).put("min_doc_count", 1).put("format", "epoch_millis");
    }
    return groups;
  }

  /**
   * Nested buckets would cost the cluster a pass over all groups for each value of an outer key.
   */
  private ObjectNode bySeveralKeys(int size) {
    ObjectNode groups = Dsl.object();
    ArrayNode sources = groups.putObject("composite").put("size", size).putArray("sources");
    for (int i = 0; i < levels.size(); i++) {
      source(sources.addObject().putObject(Buckets.KEY + i), levels.get(i))
          .put("missing_bucket", true);
    }
    return groups;
  }

  /** Adds the aggregation that groups by the key, and returns its options. */
  private static ObjectNode source(ObjectNode parent, Buckets.Level key) {
    return key.interval() == null
        ? parent.putObject("terms").put("field", key.field())
        : parent.putObject("date_histogram").put("field", key.field()).setAll(key.interval());
  }

  private static Expr withNulls(Expr expr, Set<Symbol> columns) {
    List<Symbol> symbols = List.copyOf(columns);
    return Exprs.replace(
        expr, Plans.zip(symbols, Items.map(symbols, column -> Literal.nullOf(column.type()))));
  }

  private static Expr cast(Expr value, SqlType type) {
    return value.type().equals(type) ? value : new Cast(value, type);
  }
}
