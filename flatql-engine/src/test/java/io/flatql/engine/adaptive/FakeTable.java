package io.flatql.engine.adaptive;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.operator.aggregate.AggregateOperator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.source.GaveUpException;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.MemoryTable;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.RowCountHistory;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A remote table that is held in memory. It does the work that it is told to accept with the
 * engine's own operators, and reports its requests to its {@link FakeCluster}.
 */
final class FakeTable implements SourceTable {
  private final MemoryTable rows;
  private final FakeCluster cluster;
  private final RowCountHistory history = new RowCountHistory();

  FakeTable(MemoryTable rows, FakeCluster cluster) {
    this.rows = rows;
    this.cluster = cluster;
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public List<TableColumn> columns() {
    return rows.columns();
  }

  @Override
  public Optional<TableColumn> column(String name) {
    return rows.column(name);
  }

  @Override
  public void pinSnapshot() {
    cluster.pinned.add(name());
  }

  @Override
  public Optional<RowCountHistory> history() {
    return Optional.of(history);
  }

  @Override
  public TableScan scan(ScanRequest request, ExecutionContext context) {
    return new FakeScan(request, context);
  }

  private final class FakeScan implements TableScan {
    private final ScanRequest request;
    private final ExecutionContext context;
    private final Map<Expr, Grade> remainder = new LinkedHashMap<>();

    FakeScan(ScanRequest request, ExecutionContext context) {
      this.request = request;
      this.context = context;
      request.conditions().stream()
          .filter(condition -> !context.options().pushdown() || !cluster.applies.test(condition))
          .forEach(
              left -> remainder.put(left, new Grade(Grade.Level.NOT_PUSHED, "the fake cannot")));
    }

    @Override
    public Map<Expr, Grade> remainder() {
      return remainder;
    }

    @Override
    public PushdownResult offer(Work work) {
      if (work instanceof Work.AnyRows any) {
        Expr rest =
            Exprs.and(
                remainder.keySet().stream().filter(left -> !(left instanceof KeyFilter)).toList());
        long limit = remainder.isEmpty() ? any.limit() : Limit.ALL;
        return (PushdownResult.Read)
            () -> outputs(new FilterOperator(sent(new LimitOperator(matches(), limit, 0)), rest));
      }
      if (work instanceof Work.Pipeline pipeline && cluster.accepts.test(work)) {
        return (PushdownResult.Read)
            () -> cluster.abandonsPipelines ? abandoned(pipeline) : sent(run(pipeline));
      }
      if (remainder.keySet().stream().anyMatch(left -> !(left instanceof KeyFilter))
          || !cluster.accepts.test(work)) {
        return new PushdownResult.Declined("the fake declines");
      }
      if (work instanceof Work.TopRows top) {
        return (PushdownResult.Read)
            () ->
                outputs(
                    sent(
                        new LimitOperator(
                            new SortOperator(matches(), top.order(), top.limit(), context),
                            Limit.ALL,
                            top.offset())));
      }
      Work.Groups groups = (Work.Groups) work;
      return (PushdownResult.Read)
          () -> sent(new AggregateOperator(matches(), groups.keys(), groups.calls(), context));
    }

    @Override
    public LongSupplier estimateRows() {
      return count(matches());
    }

    @Override
    public LongSupplier estimateDistinct(Symbol column) {
      return count(new AggregateOperator(matches(), Map.of(column, column), Map.of(), context));
    }

    private Operator run(Work.Pipeline pipeline) {
      Operator result = new FilterOperator(matches(), Exprs.and(remainder.keySet()));
      for (PlanNode step : pipeline.steps()) {
        if (step instanceof Aggregate aggregate) {
          result = new AggregateOperator(result, aggregate.keys(), aggregate.calls(), context);
        } else if (step instanceof Filter filter) {
          result = new FilterOperator(result, filter.condition());
        } else {
          result = new ProjectOperator(result, ((Project) step).assignments());
        }
      }
      if (!pipeline.order().isEmpty()) {
        result = new SortOperator(result, pipeline.order(), Limit.ALL, context);
      }
      return new ProjectOperator(
          new LimitOperator(result, pipeline.limit(), pipeline.offset()),
          Plans.zip(pipeline.outputs(), pipeline.outputs()));
    }

    private Operator abandoned(Work.Pipeline pipeline) {
      cluster.abandoned++;
      Supplier<Operator> reply =
          () -> {
            throw new GaveUpException("the fake gives up");
          };
      return new ConcatOperator(pipeline.outputs(), List.of(reply));
    }

    private LongSupplier count(Operator counted) {
      Runnable await = cluster.send();
      AtomicLong count = new AtomicLong();
      counted.forEach(batch -> count.addAndGet(batch.rowCount()));
      return () -> {
        await.run();
        return count.get();
      };
    }

    private Operator matches() {
      List<Expr> applied =
          request.conditions().stream()
              .filter(test -> !remainder.containsKey(test))
              .map(FakeScan::evaluable)
              .toList();
      ScanRequest all =
          new ScanRequest(
              request.columns(), applied, List.copyOf(request.columns().keySet()), request.trace());
      return ((PushdownResult.Read) rows.scan(all, context).offer(Work.AnyRows.ALL)).open();
    }

    private static Expr evaluable(Expr condition) {
      return condition instanceof KeyFilter filter
          ? new InList(
              filter.key(),
              Items.map(filter.keys().values(), key -> new Literal(key, filter.key().type())))
          : condition;
    }

    private Operator outputs(Operator input) {
      return new ProjectOperator(input, Plans.zip(request.outputs(), request.outputs()));
    }

    /** The rows as the reply to one request. */
    private Operator sent(Operator reply) {
      Runnable await = cluster.send();
      Supplier<Operator> arrived =
          () -> {
            await.run();
            List<Batch> batches = new ArrayList<>();
            reply.forEach(batches::add);
            batches.forEach(batch -> request.trace().addRows(batch.rowCount()));
            return new BatchesOperator(reply.layout(), batches);
          };
      return new ConcatOperator(reply.layout(), List.of(arrived));
    }
  }
}
