package io.flatql.es.scan;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.source.Answer;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.schema.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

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
    return searches.table().indices().stream()
            .allMatch(index -> index.profile().hasSequenceNumbers())
        ? new EvenParts(searches, anyGroup()).boundaries(parts)
        : List.of();
  }

  @Override
  public Map<Expr, Grade> remainder() {
    return query.remainder();
  }

  @Override
  public Answer offer(Work work) {
    List<String> refusals = new ArrayList<>();
    Supplier<Operator> reader;
    if (work instanceof Work.TopRows top) {
      List<Optional<SortedRead>> reads =
          Items.map(
              groups(), (GroupScan group) -> SortedRead.of(group, top.order(), refusals::add));
      if (reads.contains(Optional.empty())) {
        return declined(refusals);
      }
      reader =
          () -> {
            Operator firstOfEach =
                each(
                    request.outputs(),
                    reads,
                    read -> read.orElseThrow().open(request.outputs(), top.limit()));
            return reads.size() > 1
                ? new SortOperator(firstOfEach, top.order(), top.limit(), context)
                : firstOfEach;
          };
    } else if (work instanceof Work.Groups groups) {
      List<Optional<BucketPlan>> plans =
          Items.map(
              groups(),
              (GroupScan group) ->
                  BucketPlan.of(group, groups.keys(), groups.calls(), refusals::add));
      if (plans.contains(Optional.empty())) {
        return declined(refusals);
      }
      List<Symbol> layout = Items.concat(groups.keys().keySet(), groups.calls().keySet());
      reader = () -> each(layout, plans, plan -> new AggregatedRead(plan.orElseThrow()));
    } else {
      long limit = ((Work.AnyRows) work).limit();
      reader =
          () -> each(request.outputs(), groups(), group -> group.read(request.outputs(), limit));
    }
    return new Answer.Read() {
      @Override
      public Operator open() {
        query.explanation().accept(request.trace());
        if (!work.equals(Work.AnyRows.ALL)) {
          request.trace().addPushed(work.toString());
        }
        return reader.get();
      }

      @Override
      public void describe() {
        open().close();
      }
    };
  }

  private static Answer declined(List<String> refusals) {
    return new Answer.Declined(
        refusals.isEmpty() ? "the cluster does not allow it" : refusals.get(0));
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
