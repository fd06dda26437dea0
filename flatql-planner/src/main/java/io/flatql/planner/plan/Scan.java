package io.flatql.planner.plan;

import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Symbol;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Reads columns of a table. The conditions on it stand in a {@link Filter} above. */
public record Scan(Table table, String alias, Map<Symbol, TableColumn> columns)
    implements PlanNode {
  @Override
  public List<Symbol> outputs() {
    return List.copyOf(columns.keySet());
  }

  @Override
  public List<PlanNode> children() {
    return List.of();
  }

  @Override
  public PlanNode map(PlanMapper mapper) {
    return new Scan(table, alias, mapper.definitions(columns, UnaryOperator.identity()));
  }

  /** Whether the other scan stands for the same name in the statement, such as a copy does. */
  public boolean isSameAliasAs(Scan other) {
    return table.equals(other.table) && alias.equals(other.alias);
  }
}
