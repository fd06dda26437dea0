package io.flatql.engine.adaptive.aggregate;

import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.source.TableScanner;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Aggregate;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Has a table's source compute a partial aggregate, which the engine finishes. A key that the
 * source cannot compute is computed afterwards, from groups of the columns that it reads.
 */
public final class AggregateInSource implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    if (!(node instanceof Aggregate aggregate) || !TableScanner.anyUsesKeys(node)) {
      return Decision.pass();
    }
    FilteredScan scan = FilteredScan.of(aggregate.input()).orElse(null);
    if (scan == null) {
      return Decision.pass();
    }
    PartialAggregate partial =
        PartialAggregate.of(aggregate, scan.scan().outputs(), false, planning.functions())
            .orElse(null);
    if (partial == null) {
      return Decision.decline(
          "only counts, sums, averages, minima and maxima of columns are pushed");
    }
    Set<Expr> asWritten = new LinkedHashSet<>(aggregate.keys().values());
    boolean addsKeys = asWritten.addAll(Exprs.symbols(partial.untouchedInputs()));
    Set<Symbol> columns = Exprs.symbols(asWritten);
    Function<Set<? extends Expr>, Staged<Decision>> push =
        keys -> push(aggregate, scan, partial, keys, planning);
    Staged<Decision> first =
        addsKeys
            ? GroupCosts.ifFewGroups(scan, columns, planning, () -> push.apply(asWritten))
            : push.apply(asWritten);
    return asWritten.equals(columns)
        ? first
        : first.then(
            decision ->
                decision.or(
                    () ->
                        GroupCosts.ifFewGroups(
                            scan, columns, planning, () -> push.apply(columns))));
  }

  private static Staged<Decision> push(
      Aggregate aggregate,
      FilteredScan scan,
      PartialAggregate partial,
      Set<? extends Expr> keys,
      Planning planning) {
    Map<Symbol, Expr> sourceKeys = new LinkedHashMap<>();
    Map<Expr, Symbol> grouped = new HashMap<>();
    for (Expr key : keys) {
      Symbol symbol =
          key instanceof Symbol column ? column : new Symbol(key.toString(), key.type());
      sourceKeys.put(symbol, key);
      grouped.put(key, symbol);
    }
    Map<Symbol, Expr> finalKeys = new LinkedHashMap<>(aggregate.keys());
    finalKeys.replaceAll((symbol, key) -> Exprs.replace(key, grouped));
    Work work = new Work.Groups(sourceKeys, partial.partialCalls());
    return Offers.offer(scan, Plans.symbolsRead(aggregate), work, planning)
        .map(read -> read.map(groups -> partial.finish(groups, finalKeys)));
  }
}
