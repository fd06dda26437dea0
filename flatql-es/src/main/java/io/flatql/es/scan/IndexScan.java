package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.source.Demand;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.es.pushdown.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.schema.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * The ways to answer a scan of an index, each made of one operator per group of like-mapped
 * indices.
 */
final class IndexScan implements TableScan {
  private final ScanRequest request;
  private final ScanQuery query;
  private final ExecutionContext context;
  private final Searches searches;

  IndexScan(
      ResolvedTable table,
      Snapshot snapshot,
      ScanRequest request,
      ScanQuery query,
      ExecutionContext context) {
    this.request = request;
    this.query = query;
    this.context = context;
    this.searches = new Searches(table, snapshot, query, request.trace());
  }

  @Override
  public LongSupplier estimateRows() {
    return query.groups().isEmpty() ? () -> 0 : new Estimates(searches).rows(anyGroup());
  }

  @Override
  public LongSupplier estimateDistinct(Symbol column) {
    List<LongSupplier> counts = new ArrayList<>();
    for (GroupScan group : groups()) {
      Estimates estimates = new Estimates(searches);
      Optional<IndexedField> values =
          searches.can(Capability.AGGREGATIONS) ? group.comparableValues(column) : Optional.empty();
      counts.add(
          values.isPresent()
              ? estimates.distinct(group.filter(), values.get().field().name())
              : estimates.rows(group.filter()));
    }
    return () -> counts.stream().mapToLong(LongSupplier::getAsLong).sum();
  }

  @Override
  public List<Long> boundaries(int parts) {
    return searches.table().indices().get(0).isMock()
        ? List.of()
        : new EvenParts(searches, anyGroup()).boundaries(parts);
  }

  @Override
  public Operator read(Demand demand) {
    query.explanation().accept(request.trace());
    if (!demand.isAll()) {
      request.trace().addPushed("limit " + demand.rows());
    }
    return each(request.outputs(), groups(), group -> group.read(request.outputs(), demand.rows()));
  }

  @Override
  public Optional<Operator> readSorted(List<SortKey> order, Demand demand) {
    String work = "top " + demand.rows() + " by " + Items.join(order, ", ");
    List<SortedRead> reads = new ArrayList<>();
    for (GroupScan group : groups()) {
      Optional<SortedRead> read =
          SortedRead.of(group, order, reason -> request.trace().addNotPushed(work, reason));
      if (read.isEmpty()) {
        return Optional.empty();
      }
      reads.add(read.get());
    }
    query.explanation().accept(request.trace());
    request.trace().addPushed(work);
    Operator firstOfEach =
        each(request.outputs(), reads, read -> read.open(request.outputs(), demand.rows()));
    return Optional.of(
        reads.size() > 1
            ? new SortOperator(firstOfEach, order, demand.rows(), context)
            : firstOfEach);
  }

  @Override
  public Optional<Operator> aggregate(Map<Symbol, Expr> keys, Map<Symbol, AggregateCall> calls) {
    String work =
        (calls.isEmpty()
                ? "distinct "
                : Items.join(calls.values(), " and ") + (keys.isEmpty() ? "" : " by "))
            + Items.join(keys.values(), " and ");
    List<BucketPlan> plans = new ArrayList<>();
    for (GroupScan group : groups()) {
      Optional<BucketPlan> plan =
          BucketPlan.of(group, keys, calls, reason -> request.trace().addNotPushed(work, reason));
      if (plan.isEmpty()) {
        return Optional.empty();
      }
      plans.add(plan.get());
    }
    query.explanation().accept(request.trace());
    request.trace().addPushed(work);
    return Optional.of(
        each(Items.concat(keys.keySet(), calls.keySet()), plans, AggregatedRead::new));
  }

  private JsonNode anyGroup() {
    return Dsl.or(Items.map(query.groups(), GroupQuery::query));
  }

  private List<GroupScan> groups() {
    return Items.map(
        query.groups(), group -> new GroupScan(group, request.columns(), searches, context));
  }

  private static <T> Operator each(
      List<Symbol> layout, List<T> groups, Function<T, Operator> read) {
    return groups.size() == 1
        ? read.apply(groups.get(0))
        : new ConcatOperator(layout, Items.map(groups, (T group) -> () -> read.apply(group)));
  }
}
