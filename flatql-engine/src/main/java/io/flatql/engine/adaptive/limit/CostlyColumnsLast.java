package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.JoinKind;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.PlanWithOutputs;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps a costly column, such as a highlight, out of a top-N that reads many more rows than it
 * returns. The column is then fetched for the returned rows alone, by their ids.
 */
public final class CostlyColumnsLast implements Strategy {
  /** The columns that tell one document of a table from all others. The first finds it. */
  private static final List<String> IDENTITY = List.of("_id", "_index", "_routing");

  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null || top.limit().count() > planning.costs().pageRows()) {
      return Decision.pass();
    }
    for (JoinPath path : JoinPath.in(top.input())) {
      Scan table = path.scan().scan();
      List<Symbol> costly = new ArrayList<>(Offers.columns(path.scan(), wanted));
      costly.removeIf(
          column ->
              !TableScanner.table(table)
                  .isCostly(Objects.requireNonNull(table.columns().get(column))));
      if (!costly.isEmpty()
          && Collections.disjoint(costly, path.columnsRead(top.needed(Set.of())))
          && table.columns().values().stream().noneMatch(TableScanner.table(table)::findsNeighbours)
          && !readsFewRows(top, table, planning)) {
        return Decision.of(rowsFirst(top, path, costly, wanted, planning.rereading(table)));
      }
    }
    return Decision.pass();
  }

  /** An early page that is found from the table's own first rows is not worth a second read. */
  private static boolean readsFewRows(TopN top, Scan table, Planning planning) {
    return top.limit().offset() <= top.limit().count()
        && DrivingTable.candidates(top.input(), top.order(), planning).stream()
            .anyMatch(driver -> driver.table().equals(table));
  }

  private static Staged<PhysicalPlan> rowsFirst(
      TopN top, JoinPath path, List<Symbol> costly, Set<Symbol> wanted, Planning planning) {
    Scan table = path.scan().scan();
    Map<Symbol, TableColumn> columns = new LinkedHashMap<>(table.columns());
    List<Symbol> identity = new ArrayList<>();
    for (String name : IDENTITY) {
      TableColumn column = table.table().column(name).orElseThrow();
      Symbol symbol =
          columns.keySet().stream()
              .filter(known -> column.equals(columns.get(known)))
              .findFirst()
              .orElseGet(() -> new Symbol(name, column.type()));
      columns.put(symbol, column);
      identity.add(symbol);
    }
    PlanNode identified =
        Filter.of(new Scan(table.table(), table.alias(), columns), path.scan().conditions());
    Limit page = top.over(path.replacedBy(identified, identity));
    Set<Symbol> cheap = Exprs.symbols(identity, wanted);
    costly.forEach(cheap::remove);

    Symbol position = new Symbol("the page's order", ScalarType.BIGINT);
    PlanWithOutputs again =
        Plans.copy(new PlanWithOutputs(identified, Items.concat(identity, costly)));
    List<Symbol> sameIdentity = again.columns().subList(0, identity.size());
    PlanNode cells = again.as(Items.concat(sameIdentity, costly));
    Expr isSame =
        Exprs.and(
            IntStream.range(0, identity.size())
                .mapToObj(
                    i ->
                        i == 0
                            ? Comparison.equal(identity.get(i), sameIdentity.get(i))
                            : Comparison.notDistinct(identity.get(i), sameIdentity.get(i)))
                .toList());
    return planning
        .plan(page, cheap)
        .map(rows -> new PhysicalPlan.WindowExec(rows, Window.identifyingRows(page, position)))
        .then(
            rows ->
                planning.fetch(
                    page, rows, "find the page before fetching " + Items.join(costly, ", ")))
        .then(
            rows ->
                planning.plan(
                    new LogicalJoin(JoinKind.LEFT, rows.node(), cells, isSame),
                    Exprs.symbols(List.of(position), wanted)))
        .map(
            rows ->
                new PhysicalPlan.SortExec(
                    rows, List.of(SortKey.ascending(position)), List.of(), Limit.ALL));
  }
}
