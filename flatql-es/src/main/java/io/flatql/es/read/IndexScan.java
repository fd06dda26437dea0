package io.flatql.es.read;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.profile.Capability;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.ScanQuery;
import io.flatql.es.read.hits.HitRead;
import io.flatql.es.read.hits.SortedRead;
import io.flatql.es.read.pipeline.PipelineRead;
import io.flatql.es.read.scan.CountEstimates;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.Searches;
import io.flatql.es.snapshot.Snapshot;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Answers the offers of work on a scan, with one read for each group of like-mapped indices. */
final class IndexScan implements TableScan {
  /** Prepares one group's share of some work, or gives the reason why it cannot. */
  private interface GroupOffer {
    Optional<GroupRead> apply(GroupScan group, Consumer<String> refusal);
  }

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
    this.searches = new Searches(table, snapshot, query, request.trace(), context);
  }

  @Override
  public LongSupplier estimateRows() {
    return query.groups().isEmpty() ? () -> 0 : new CountEstimates(searches).rows(anyGroup());
  }

  @Override
  public LongSupplier estimateDistinct(Symbol column) {
    return countValues(column, new CountEstimates(searches)::distinct);
  }

  @Override
  public LongSupplier sampleDistinct(Symbol column) {
    return countValues(column, new CountEstimates(searches)::distinctInSample);
  }

  @Override
  public int shards() {
    return searches.table().indices().stream().mapToInt(ConcreteIndex::shards).sum();
  }

  private LongSupplier countValues(
      Symbol column, BiFunction<JsonNode, String, LongSupplier> counter) {
    List<LongSupplier> counts = new ArrayList<>();
    for (GroupScan group : groups()) {
      CountEstimates estimates = new CountEstimates(searches);
      Optional<IndexedField> values =
          searches.can(Capability.AGGREGATIONS)
              ? group.aggregatableValues(column).or(() -> group.aggregatableElements(column))
              : Optional.empty();
      counts.add(
          values.isPresent()
              ? counter.apply(group.filter(), values.get().field().name())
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
  public PushdownResult offer(Work work) {
    if (work instanceof Work.Pipeline pipeline) {
      return offerPipeline(pipeline);
    }
    if (work instanceof Work.TopRows top) {
      return offer(top, (group, refusal) -> sorted(group, top, refusal));
    }
    if (work instanceof Work.Groups groups) {
      List<String> refusals = new ArrayList<>();
      List<GroupRead> reads = new AggregateChooser(groups, refusals::add).choose(groups());
      return refusals.isEmpty()
          ? accept(work, reads)
          : new PushdownResult.Declined(refusals.get(0));
    }
    ReadChooser chooser = new ReadChooser(request.outputs());
    long limit = ((Work.AnyRows) work).limit();
    return offer(
        work,
        (group, refusal) ->
            Optional.of(
                new GroupRead(
                    () -> chooser.any(group, limit),
                    () -> HitRead.describe(group, request.outputs(), List.of(), limit))));
  }

  /** Accepts the work if every group of indices does. */
  private PushdownResult offer(Work work, GroupOffer offer) {
    List<GroupRead> reads = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (GroupScan group : groups()) {
      offer.apply(group, refusals::add).ifPresent(reads::add);
      if (!refusals.isEmpty()) {
        return new PushdownResult.Declined(refusals.get(0));
      }
    }
    return accept(work, reads);
  }

  private PushdownResult accept(Work work, List<GroupRead> reads) {
    return new PushdownResult.Read() {
      @Override
      public Operator open() {
        recordPushed();
        return combine(work, Items.map(reads, GroupRead::opener));
      }

      @Override
      public void describe() {
        recordPushed();
        reads.forEach(read -> read.describer().run());
      }

      @Override
      public boolean fetchesSomeRows() {
        return reads.stream().anyMatch(GroupRead::fetchesRows);
      }

      private void recordPushed() {
        query.explanation().accept(request.trace());
        if (!work.equals(Work.AnyRows.ALL)) {
          request.trace().addPushed(work.toString());
        }
      }
    };
  }

  private Optional<GroupRead> sorted(GroupScan group, Work.TopRows top, Consumer<String> refusal) {
    return SortedRead.of(group, top.order(), refusal)
        .map(
            read ->
                new GroupRead(
                    () ->
                        read.open(
                            request.outputs(),
                            top.limit(),
                            query.groups().size() == 1 ? top.offset() : 0),
                    () -> read.describe(request.outputs(), top.limit())));
  }

  /** One request serves all the groups of indices, and applies what their queries do not. */
  private PushdownResult offerPipeline(Work.Pipeline work) {
    List<String> refusals = new ArrayList<>(List.of("no row can match"));
    PipelineRead read =
        query.groups().isEmpty()
            ? null
            : PipelineRead.of(groups(), work, refusals::add).orElse(null);
    if (read == null) {
      return new PushdownResult.Declined(refusals.get(refusals.size() - 1));
    }
    return new PushdownResult.Read() {
      @Override
      public Operator open() {
        return read.open(this::recordPushed);
      }

      @Override
      public void describe() {
        recordPushed();
        read.describe();
      }

      private void recordPushed() {
        for (Expr condition : request.conditions()) {
          if (!(condition instanceof KeyFilter filter)) {
            request.trace().addPushed(condition.toString());
          } else if (query.remainder().getOrDefault(condition, Grade.EXACT).narrows()) {
            request.trace().addKeyFilter(filter.keys());
          }
        }
        request.trace().addPushed("by ES|QL: " + work);
      }
    };
  }

  private Operator combine(Work work, List<Supplier<Operator>> reads) {
    if (reads.size() == 1) {
      return reads.get(0).get();
    }
    if (work instanceof Work.Groups groups) {
      return new ConcatOperator(
          Items.concat(groups.keys().keySet(), groups.calls().keySet()), reads);
    }
    Operator all = new ConcatOperator(request.outputs(), reads);
    return work instanceof Work.TopRows top
        ? new LimitOperator(
            new SortOperator(all, top.order(), top.limit(), context), Limit.ALL, top.offset())
        : all;
  }

  private JsonNode anyGroup() {
    return Dsl.or(Items.map(query.groups(), GroupQuery::query));
  }

  private List<GroupScan> groups() {
    return Items.map(
        query.groups(), group -> new GroupScan(group, request.columns(), searches, context));
  }
}
