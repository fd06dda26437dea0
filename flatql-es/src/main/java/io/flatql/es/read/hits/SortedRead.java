package io.flatql.es.read.hits;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.DeferredOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.spill.BatchStore;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GeoDistance;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.PlanningHints;
import io.flatql.es.read.scan.Searches;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first documents of a group in SQL's order, sorted by the cluster wherever it agrees with SQL.
 */
public final class SortedRead {
  private static final Set<Long> EXTREMES =
      Set.of(Long.MIN_VALUE, (long) Integer.MIN_VALUE, (long) Integer.MAX_VALUE, Long.MAX_VALUE);

  private static final String NEEDS_SEVERAL_SEARCHES = "sorts in several searches";

  private final GroupScan scan;
  private final List<SortKey> order;
  private final List<JsonNode> sort = new ArrayList<>();

  /** Documents that the cluster would put anywhere, since it has no value for them. */
  private final List<JsonNode> misplaced = new ArrayList<>();

  /**
   * Documents that it would tie differently: its type's extreme with a missing value, and -0 with
   * 0.
   */
  private final Map<Symbol, JsonNode> oddTies = new LinkedHashMap<>();

  /** The distance that the order starts with, if it does. */
  private @Nullable GeoDistance nearest;

  private SortedRead(GroupScan scan, List<SortKey> order) {
    this.scan = scan;
    this.order = order;
  }

  public static Optional<SortedRead> of(
      GroupScan scan, List<SortKey> order, Consumer<String> refusal) {
    SortedRead read = new SortedRead(scan, order);
    if (!scan.searches().can(Capability.SORTS)) {
      refusal.accept("the cluster is given no sorts");
      return Optional.empty();
    }
    for (SortKey key : order) {
      if (!(key.expr() instanceof Symbol column ? read.add(column, key) : read.addDistance(key))) {
        refusal.accept("the cluster has no values that sort as " + key.expr() + " does");
        return Optional.empty();
      }
    }
    read.breakTies();
    return Optional.of(read);
  }

  /** Records the first request, and sends nothing. */
  public void describe(List<Symbol> outputs, long limit) {
    HitRead.describe(scan, outputs, sort, limit);
  }

  /** Reads the first {@code limit} rows, less the first {@code offset} of them. */
  public Operator open(List<Symbol> outputs, long limit, long offset) {
    return nearest == null
        ? inClusterOrder(outputs, limit, offset)
        : new NearestFirst(
                scan.context(), outputs, order, nearest, rows -> inClusterOrder(outputs, rows, 0))
            .open(limit, offset);
  }

  private Operator inClusterOrder(List<Symbol> outputs, long limit, long offset) {
    Searches searches = scan.searches();
    JsonNode doubtful = Dsl.or(misplaced);
    if (!searches.mayStandAlone() || skipsGuarded(offset)) {
      return atPointInTime(outputs, limit, offset);
    }
    AtomicBoolean hasFailed = new AtomicBoolean();
    Operator first;
    if (doubtful.equals(Dsl.NONE)) {
      first = HitRead.page(scan, outputs, sort, limit, offset, false);
      if (oddTies.isEmpty()) {
        return first;
      }
    } else if (mayCountInOneSearch(doubtful, limit)) {
      first =
          HitRead.tryPage(scan, outputs, sort, limit, offset, doubtful, () -> hasFailed.set(true));
    } else {
      return atPointInTime(outputs, limit, offset);
    }
    return new DeferredOperator(
        outputs,
        () -> {
          BatchStore rows = new BatchStore(first.types(), scan.context(), "sorted read");
          try (first) {
            first.forEach(rows::add);
          }
          if (hasFailed.get()) {
            searches.hints().put(NEEDS_SEVERAL_SEARCHES, doubtful, 1, PlanningHints.BRIEFLY);
          } else if (IntStream.range(0, rows.batchCount())
              .noneMatch(i -> reachesOddTie(rows.batch(i), outputs))) {
            return rows.drain(outputs);
          }
          rows.close();
          return atPointInTime(outputs, limit, offset);
        },
        first);
  }

  /** Most tables have no misplaced document, which the search for the rows can show as well. */
  private boolean mayCountInOneSearch(JsonNode doubtful, long limit) {
    return scan.searches().can(Capability.AGGREGATIONS)
        && limit <= scan.costs().smallRows()
        && scan.searches().hints().number(NEEDS_SEVERAL_SEARCHES, doubtful).isEmpty();
  }

  /** The cluster can skip rows only once a count has shown that no document matches the guard. */
  private boolean skipsGuarded(long offset) {
    return !scan.guard().equals(Dsl.NONE)
        && offset > (scan.searches().mayStandAlone() ? scan.costs().smallRows() : 0);
  }

  /** Sorts the doubtful documents in the engine, together with the first of the others. */
  private Operator atPointInTime(List<Symbol> outputs, long limit, long offset) {
    JsonNode doubtful =
        Dsl.or(
            Dsl.or(Items.concat(misplaced, oddTies.values())),
            skipsGuarded(offset) ? scan.guard() : Dsl.NONE);
    LongSupplier doubts =
        doubtful.equals(Dsl.NONE)
            ? () -> 0
            : scan.searches().countPinned(Dsl.and(scan.filter(), doubtful));
    Operator first =
        HitRead.page(
            skipsGuarded(offset) ? scan.withoutGuard() : scan, outputs, sort, limit, offset, true);
    return new DeferredOperator(
        outputs,
        () ->
            doubts.getAsLong() == 0 ? first : withDoubtful(first, doubtful, outputs, limit, offset),
        first);
  }

  private Operator withDoubtful(
      Operator first, JsonNode doubtful, List<Symbol> outputs, long limit, long offset) {
    first.close();
    List<Supplier<Operator>> parts =
        List.of(
            () -> HitRead.page(scan.within(Dsl.not(doubtful)), outputs, sort, limit, 0, true),
            () -> HitRead.first(scan.within(doubtful), outputs, sort, Limit.ALL, true));
    return new LimitOperator(
        new SortOperator(new ConcatOperator(outputs, parts), clusterOrder(), limit, scan.context()),
        Limit.ALL,
        offset);
  }

  /** The cluster sorts by a distance itself, even if the statement rounds it. */
  private List<SortKey> clusterOrder() {
    return nearest == null
        ? order
        : Items.concat(
            List.of(new SortKey(nearest.metres(), false, false)), order.subList(1, order.size()));
  }

  /**
   * The cluster breaks ties by shard and then by the order of storage, which differs between the
   * copies of a shard and changes with a merge. Sequence numbers do neither.
   */
  private void breakTies() {
    if (scan.hasSequenceNumbers()) {
      sort.add(TextNode.valueOf(Dsl.SEQUENCE_NUMBER));
    } else if (sort.isEmpty()) {
      sort.add(TextNode.valueOf("_doc"));
    }
  }

  /** Only the first key can be a distance, and only with the nearest first. */
  private boolean addDistance(SortKey key) {
    GeoDistance distance = GeoDistance.of(key.expr(), scan::field).orElse(null);
    if (distance == null || !key.equals(order.get(0)) || key.descending() || key.nullsFirst()) {
      return false;
    }
    nearest = distance;
    sort.add(distance.nearestFirst());
    misplaced.add(IndexedField.lateIn(distance.field()));
    return scan.searches().table().indices().stream()
        .map(index -> index.mapping().searched(distance.field().name()))
        .allMatch(
            point ->
                point == null
                    || (point.isGeoPoint()
                        && point.definition().path("doc_values").asBoolean(true)));
  }

  private boolean add(Symbol column, SortKey key) {
    if (scan.lacks(column)) {
      return true;
    }
    MappedField field = scan.field(column);
    ObjectNode options = Dsl.object().put("order", key.descending() ? "desc" : "asc");
    if (field != null && field.type() == FieldType.SCORE) {
      return sort.add(Dsl.object().set("_score", options));
    }
    IndexedField values =
        scan.comparableValues(column).filter(IndexedField::sortsLikeSql).orElse(null);
    if (values == null) {
      return false;
    }
    FieldType type = values.field().type();
    boolean becameText =
        column.type() == ScalarType.VARCHAR && type.sqlType() != ScalarType.VARCHAR;
    boolean lostDigits = column.type().isFloating() && type == FieldType.LONG;
    if (becameText || lostDigits || type == FieldType.UNSIGNED_LONG) {
      return false;
    }
    String name = values.field().name();
    // A scaled_float cannot be made from its name alone, and sorts as a double.
    options
        .put("missing", key.nullsFirst() ? "_first" : "_last")
        .put(
            "unmapped_type",
            type == FieldType.SCALED_FLOAT ? "double" : values.field().mappingType());
    if (type == FieldType.HALF_FLOAT) {
      // Sorted as its own type, it can fail the search if some document lacks it.
      options.put("numeric_type", "double");
    }
    sort.add(Dsl.object().set(name, options));
    misplaced.add(values.guard());
    if (type.sqlType().isInteger()) {
      long most = type == FieldType.LONG ? Long.MAX_VALUE : Integer.MAX_VALUE;
      oddTies.put(
          column, Dsl.terms(name, List.of(LongNode.valueOf(most), LongNode.valueOf(-most - 1)), 1));
    } else if (type == FieldType.DATE_NANOS) {
      oddTies.put(column, Dsl.terms(name, List.of(LongNode.valueOf(0)), 1));
    } else if (type.sqlType().isFloating() && order.indexOf(key) < order.size() - 1) {
      oddTies.put(column, Dsl.terms(name, List.of(DoubleNode.valueOf(-0.0)), 1));
    }
    return true;
  }

  /** An odd tie can only have changed the first rows if one of them is part of it. */
  private boolean reachesOddTie(Batch rows, List<Symbol> layout) {
    for (Symbol column : oddTies.keySet()) {
      Vector values = rows.column(layout.indexOf(column));
      for (int row = 0; row < values.length(); row++) {
        if (canTieOddly(values, row)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean canTieOddly(Vector values, int row) {
    if (values instanceof DoubleVector numbers) {
      return !numbers.isNull(row) && numbers.values()[row] == 0;
    }
    if (!(values instanceof LongVector integers) || integers.isNull(row)) {
      return true;
    }
    long value = integers.values()[row];
    return values.type().isTimestamp() ? value == 0 : EXTREMES.contains(value);
  }
}
