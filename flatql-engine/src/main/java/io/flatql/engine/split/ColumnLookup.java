package io.flatql.engine.split;

import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Project;
import io.flatql.planner.plan.Scan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the table columns that a name can mean: first those that the result has under that name,
 * then {@code alias.column}, then that column of any table.
 */
final class ColumnLookup {
  private final BoundQuery query;
  private final PlanNode plan;
  private final List<Scan> scans;

  ColumnLookup(BoundQuery query) {
    this.query = query;
    this.plan = query.relation().plan();
    this.scans = Plans.findEverywhere(plan, Scan.class);
  }

  /** At least one column. */
  List<ScanColumn> find(String written) {
    String name = written.strip().replaceAll("[\"`]", "");
    List<ScanColumn> found = inResult(name);
    if (found.isEmpty()) {
      found = inTables(name, true);
    }
    if (found.isEmpty()) {
      found = inTables(name, false);
    }
    if (found.isEmpty()) {
      List<String> known =
          scans.stream()
              .flatMap(scan -> scan.table().columns().stream())
              .map(TableColumn::name)
              .distinct()
              .toList();
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_COLUMN, "table column to split by", name, known, Span.NONE);
    }
    return found;
  }

  private List<ScanColumn> inResult(String name) {
    Map<Symbol, Expr> definitions = new HashMap<>();
    Plans.find(plan, Project.class).forEach(node -> addRenames(node.assignments(), definitions));
    Plans.find(plan, Aggregate.class).forEach(node -> addRenames(node.keys(), definitions));
    List<ScanColumn> found = new ArrayList<>();
    for (int i = 0; i < query.names().size(); i++) {
      if (query.names().get(i).equalsIgnoreCase(name)) {
        origin(query.relation().columns().get(i), definitions).ifPresent(found::add);
      }
    }
    return found.stream().distinct().toList();
  }

  private static void addRenames(Map<Symbol, Expr> defined, Map<Symbol, Expr> renames) {
    defined.forEach(
        (symbol, value) -> {
          if (!symbol.equals(value)) {
            renames.put(symbol, value);
          }
        });
  }

  private Optional<ScanColumn> origin(Symbol symbol, Map<Symbol, Expr> definitions) {
    if (definitions.get(symbol) instanceof Symbol earlier) {
      return origin(earlier, definitions);
    }
    for (Scan scan : scans) {
      TableColumn column = scan.columns().get(symbol);
      if (column != null) {
        return Optional.of(new ScanColumn(scan, column, symbol));
      }
    }
    return Optional.empty();
  }

  private List<ScanColumn> inTables(String name, boolean qualified) {
    List<ScanColumn> found = new ArrayList<>();
    for (Scan scan : scans) {
      String prefix = qualified ? scan.alias() + "." : "";
      if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
        scan.table()
            .column(name.substring(prefix.length()))
            .ifPresent(column -> found.add(ScanColumn.of(scan, column)));
      }
    }
    return found;
  }
}
