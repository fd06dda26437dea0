package io.flatql.planner.bind.scope;

import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One read of a table, as some query at or above it sees it. Its scan starts with no columns and
 * gains each one when the statement names it.
 */
public final class TableSource {
  private final Table table;
  private final Lineage lineage;
  private final BiFunction<Object, TableColumn, Optional<Symbol>> supply;
  private final Map<Object, Optional<Symbol>> drawn = new HashMap<>();
  private boolean isPadded;

  private TableSource(
      Table table, Lineage lineage, BiFunction<Object, TableColumn, Optional<Symbol>> supply) {
    this.table = table;
    this.lineage = lineage;
    this.supply = supply;
  }

  /** The source behind a scan, to whose columns it adds. */
  public static TableSource of(Table table, Map<Symbol, TableColumn> scanned, Lineage lineage) {
    return new TableSource(
        table,
        lineage,
        (key, column) -> {
          Symbol symbol = new Symbol(column.name(), column.type());
          scanned.put(symbol, column);
          return Optional.of(symbol);
        });
  }

  /** This source from above a step of the plan. */
  TableSource through(Function<Symbol, Optional<Symbol>> lift) {
    TableSource above =
        new TableSource(table, lineage, (key, column) -> draw(key, column).flatMap(lift));
    above.isPadded = isPadded;
    return above;
  }

  public Table table() {
    return table;
  }

  /** Notes that an outer join may put NULLs in the place of a row. */
  public void pad() {
    isPadded = true;
  }

  /** The column's symbol, unless rows were merged between the table and here. */
  public Optional<Symbol> column(TableColumn column) {
    return draw(column.name(), column);
  }

  /** Whether a row meets the predicate, unless rows were merged between the table and here. */
  public Optional<Expr> predicate(SourcePredicate predicate) {
    return draw(predicate, table.predicate(predicate))
        .map(symbol -> isPadded ? new Coalesce(List.of(symbol, Literal.FALSE)) : symbol);
  }

  public boolean isPredicate(Symbol symbol) {
    return drawn.entrySet().stream()
        .anyMatch(
            entry ->
                entry.getKey() instanceof SourcePredicate
                    && entry.getValue().equals(Optional.of(symbol)));
  }

  private Optional<Symbol> draw(Object key, TableColumn column) {
    Optional<Symbol> symbol = drawn.computeIfAbsent(key, absent -> supply.apply(key, column));
    symbol.ifPresent(found -> lineage.add(found, new Lineage.Origin(this, column)));
    return symbol;
  }
}
