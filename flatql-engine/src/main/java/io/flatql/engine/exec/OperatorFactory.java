package io.flatql.engine.exec;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.LimitOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.engine.operator.UnnestOperator;
import io.flatql.engine.operator.aggregate.AggregateOperator;
import io.flatql.engine.operator.join.AsofJoinOperator;
import io.flatql.engine.operator.join.HashJoinOperator;
import io.flatql.engine.operator.sort.SortOperator;
import io.flatql.engine.operator.window.WindowOperator;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.trace.StepTrace;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.plan.Values;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Opens the operator of each step of a physical plan.
 *
 * @param stages reads the rows of an earlier stage
 * @param rounds runs a round of a recursion, and hands its rows to the consumer
 */
record OperatorFactory(
    TableScanner scanner,
    Functions functions,
    Function<PhysicalPlan.StageScan, Operator> stages,
    BiConsumer<RecursiveOperator.Round, Consumer<Operator>> rounds) {

  Operator open(PhysicalPlan plan, StepTrace step) {
    scanner.context().cancellation().check();
    long start = System.nanoTime();
    Operator operator = create(plan, step);
    step.add(0, System.nanoTime() - start);
    return new ProfiledOperator(operator, step, scanner.context());
  }

  private Operator create(PhysicalPlan plan, StepTrace step) {
    if (plan instanceof PhysicalPlan.RemoteRead read) {
      PlanRecorder.recordRemarks(read, scanner);
      if (read.pinned()) {
        TableScanner.table(read.scan().scan()).pinSnapshot();
      }
      return read.read().open();
    } else if (plan instanceof PhysicalPlan.StageScan scan) {
      return stages.apply(scan);
    } else if (plan instanceof PhysicalPlan.ValuesExec values) {
      return values(values.values());
    } else if (plan instanceof PhysicalPlan.UnionExec union) {
      List<Supplier<Operator>> branches =
          IntStream.range(0, union.inputs().size())
              .<Supplier<Operator>>mapToObj(i -> () -> open(union.inputs().get(i), step.input(i)))
              .toList();
      return new ConcatOperator(union.outputs(), branches, union.openAtOnce());
    }
    Operator first = open(plan.inputs().get(0), step.input(0));
    if (plan instanceof PhysicalPlan.HashJoinExec join) {
      Operator right = open(join.right(), step.input(1));
      return new HashJoinOperator(
          join.join(), first, right, join.buildLeft(), join.wanted()::contains, scanner.context());
    } else if (plan instanceof PhysicalPlan.AsofJoinExec join) {
      return new AsofJoinOperator(
          join.join(), first, open(join.right(), step.input(1)), scanner.context());
    }
    return over(first, plan);
  }

  private Operator over(Operator input, PhysicalPlan plan) {
    ExecutionContext context = scanner.context();
    if (plan instanceof PhysicalPlan.ProjectExec project) {
      return new ProjectOperator(input, project.assignments(), context.options().batchBytes());
    } else if (plan instanceof PhysicalPlan.FilterExec filter) {
      return new FilterOperator(input, filter.condition());
    } else if (plan instanceof PhysicalPlan.AggregateExec aggregate) {
      return new AggregateOperator(input, aggregate.keys(), aggregate.calls(), context);
    } else if (plan instanceof PhysicalPlan.SortExec sort) {
      Set<SortKey> keys = new LinkedHashSet<>(sort.order());
      sort.tieBreakers().forEach(column -> keys.add(SortKey.ascending(column)));
      return new SortOperator(input, List.copyOf(keys), sort.limit(), context);
    } else if (plan instanceof PhysicalPlan.LimitExec limit) {
      return new LimitOperator(input, limit.count(), limit.offset());
    } else if (plan instanceof PhysicalPlan.WindowExec window) {
      return new WindowOperator(input, window.window(), context);
    } else if (plan instanceof PhysicalPlan.UnnestExec unnest) {
      return new UnnestOperator(input, unnest.unnest(), unnest.wanted(), context);
    }
    return new RecursiveOperator((PhysicalPlan.RecursionExec) plan, input, scanner, rounds);
  }

  private Operator values(Values values) {
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < values.outputs().size(); i++) {
      VectorBuilder column = VectorBuilder.of(values.outputs().get(i).type(), values.rows().size());
      for (List<Expr> row : values.rows()) {
        column.appendValue(
            (row.get(i) instanceof Literal literal ? literal : functions.evaluate(row.get(i)))
                .value());
      }
      columns.add(column.build());
    }
    return new BatchesOperator(values.outputs(), List.of(new Batch(columns, values.rows().size())));
  }
}
