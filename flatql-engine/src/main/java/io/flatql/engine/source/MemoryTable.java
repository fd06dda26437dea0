package io.flatql.engine.source;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.operator.ProjectOperator;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.type.StructType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A table of batches that are already in memory. */
public final class MemoryTable implements SourceTable {
  private final String name;
  private final List<TableColumn> columns;
  private final List<Batch> batches;

  public MemoryTable(String name, StructType rowType, List<Batch> batches) {
    this.name = name;
    this.columns =
        IntStream.range(0, rowType.fields().size())
            .mapToObj(
                i ->
                    new TableColumn(
                        rowType.fields().get(i).name(), rowType.fields().get(i).type(), false, i))
            .toList();
    this.batches = batches;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<TableColumn> columns() {
    return columns;
  }

  @Override
  public Optional<TableColumn> column(String wanted) {
    return columns.stream()
        .filter(column -> column.name().equals(wanted))
        .findFirst()
        .or(
            () ->
                columns.stream()
                    .filter(column -> column.name().equalsIgnoreCase(wanted))
                    .findFirst());
  }

  @Override
  public boolean usesKeys() {
    return false;
  }

  @Override
  public TableScan scan(ScanRequest request, ExecutionContext context) {
    return new TableScan() {
      @Override
      public LongSupplier estimateRows() {
        return () -> batches.stream().mapToLong(Batch::rowCount).sum();
      }

      @Override
      public Map<Expr, Grade> remainder() {
        return Map.of();
      }

      @Override
      public PushdownResult offer(Work work) {
        return work instanceof Work.AnyRows
            ? (PushdownResult.Read) this::read
            : new PushdownResult.Declined("the table is already in memory");
      }

      private Operator read() {
        int[] positions =
            request.columns().values().stream()
                .mapToInt(column -> (Integer) column.handle())
                .toArray();
        Operator rows =
            new BatchesOperator(
                List.copyOf(request.columns().keySet()),
                Items.map(batches, batch -> batch.select(positions)));
        List<Expr> conditions = request.requiredConditions();
        Operator kept =
            conditions.isEmpty() ? rows : new FilterOperator(rows, Exprs.and(conditions));
        return new ProjectOperator(kept, Plans.zip(request.outputs(), request.outputs()));
      }
    };
  }
}
