package io.flatql.engine.adaptive.scan;

import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.PushdownResult;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Scan;
import java.util.List;
import java.util.Set;

/** Offers work to the source of a table. */
public final class Offers {
  private Offers() {}

  /**
   * A read that does the work, or the source's reason for declining it.
   *
   * @param columns the columns that the work reads or returns
   */
  public static Staged<Decision> offer(
      FilteredScan scan, Set<Symbol> columns, Work work, Planning planning) {
    return KeyCosts.weigh(scan, work, planning).map(weighed -> offer(weighed, columns, work));
  }

  /** The first rows in an order or, with no order, any rows. The source may return more. */
  public static Staged<Decision> firstRows(
      FilteredScan scan, Set<Symbol> columns, List<SortKey> order, long count, Planning planning) {
    Work work = order.isEmpty() ? new Work.AnyRows(count) : new Work.TopRows(order, count);
    return offer(scan, columns, work, planning);
  }

  /** Whether the source could sort the table's rows in this order. */
  public static boolean sorts(FilteredScan scan, List<SortKey> order, Planning planning) {
    return accepts(
        scan, Exprs.symbols(Items.map(order, SortKey::expr)), new Work.TopRows(order, 1), planning);
  }

  /** How far the source of a table would apply a condition. */
  public static Grade grade(Scan scan, Expr condition, Planning planning) {
    return Exprs.readsOnly(condition, scan.outputs())
        ? planning
            .prepare(new FilteredScan(scan, List.of(condition)), List.of())
            .remainder()
            .getOrDefault(condition, Grade.EXACT)
        : new Grade(Grade.Level.NOT_PUSHED, "it reads another table");
  }

  /** Whether the source would do the work, whichever join keys it is sent. */
  public static boolean accepts(
      FilteredScan scan, Set<Symbol> columns, Work work, Planning planning) {
    FilteredScan plain = scan.only(condition -> !(condition instanceof KeyFilter));
    return planning.prepare(plain, columns(scan, columns)).offer(work)
        instanceof PushdownResult.Read;
  }

  static Decision offer(WeighedScan weighed, Set<Symbol> columns, Work work) {
    FilteredScan scan = weighed.scan();
    List<Symbol> read = columns(scan, columns);
    PushdownResult answer = weighed.planning().prepare(scan, read).offer(work);
    if (answer instanceof PushdownResult.Declined declined) {
      return new Decision.Refused(declined.reason());
    }
    List<Symbol> outputs =
        work instanceof Work.Groups groups
            ? Items.concat(groups.keys().keySet(), groups.calls().keySet())
            : work instanceof Work.Pipeline pipeline ? pipeline.outputs() : read;
    return new Decision.Planned(
        weighed.planning().remoteRead(scan, work, (PushdownResult.Read) answer, outputs));
  }

  /** The wanted columns of the scan, in its order. */
  public static List<Symbol> columns(FilteredScan scan, Set<Symbol> wanted) {
    return scan.scan().outputs().stream().filter(wanted::contains).toList();
  }
}
