package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.type.ListType;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Reads all rows of a filtered table. A long list of keys goes in batches, each of which finds its
 * own rows, since a source would otherwise look up every key again for every page.
 */
public final class ReadTable implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    return FilteredScan.of(node)
        .map(
            scan ->
                KeyCosts.weigh(scan, Work.AnyRows.ALL, planning)
                    .map(weighed -> read(weighed, wanted)))
        .orElseGet(Decision::pass);
  }

  private static Decision read(WeighedScan weighed, Set<Symbol> wanted) {
    FilteredScan scan = weighed.scan();
    KeyFilter batched =
        weighed.keyFilters().stream()
            .filter(
                filter ->
                    filter.keys().total() > weighed.planning().costs().pageRows()
                        && !(filter.key().type() instanceof ListType))
            .findFirst()
            .orElse(null);
    if (batched == null) {
      return Offers.offer(weighed, wanted, Work.AnyRows.ALL);
    }
    Planning planning =
        weighed
            .planning()
            .rereading(scan.scan())
            .noting(scan.scan(), "the keys were sent in batches");
    List<Symbol> outputs = Offers.columns(scan, Exprs.symbols(List.of(batched), wanted));
    FilteredScan rest = scan.only(condition -> !condition.equals(batched));
    List<Supplier<Operator>> batches =
        Items.map(
            ((FetchedKeys) batched.keys()).inBatches((int) planning.costs().pageRows()),
            (FetchedKeys keys) ->
                () -> readExactly(rest, new KeyFilter(batched.key(), keys), outputs, planning));
    PushdownResult.Read read = () -> new ConcatOperator(outputs, batches);
    return new Decision.Planned(planning.remoteRead(scan, Work.AnyRows.ALL, read, outputs));
  }

  /**
   * A source may return more than a key filter asks for, which two batches would then both have.
   */
  private static Operator readExactly(
      FilteredScan scan, KeyFilter batch, List<Symbol> outputs, Planning planning) {
    PushdownResult answer = planning.prepare(scan.and(batch), outputs).offer(Work.AnyRows.ALL);
    List<Expr> keys = Items.map(batch.keys().values(), key -> new Literal(key, batch.key().type()));
    return new FilterOperator(((PushdownResult.Read) answer).open(), new InList(batch.key(), keys));
  }
}
