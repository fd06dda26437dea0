package io.flatql.engine.adaptive.limit;

import io.flatql.engine.adaptive.scan.Estimates;
import io.flatql.engine.adaptive.scan.Offers;
import io.flatql.engine.adaptive.strategy.Decision;
import io.flatql.engine.adaptive.strategy.JoinPath;
import io.flatql.engine.adaptive.strategy.Planning;
import io.flatql.engine.adaptive.strategy.Strategy;
import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.operator.sort.RowOrder;
import io.flatql.engine.physical.PhysicalPlan;
import io.flatql.engine.source.Work;
import io.flatql.engine.stage.StageContents;
import io.flatql.engine.stage.StageRows;
import io.flatql.engine.stage.Staged;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.SortKey;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Sort;
import io.flatql.planner.plan.Window;
import io.flatql.planner.type.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Passes a limit through joins. It runs the plan over the first rows of the table that the order
 * starts with, whose keys narrow the other tables, and over more of them until the limit is
 * provably met. Each round reads afresh and stands alone, so the rounds need no common snapshot.
 *
 * <p>It also passes an aggregate over the joins, if the order starts with that table's group keys.
 * The groups that come before the last row read are then whole.
 */
public final class TopNThroughJoins implements Strategy {
  @Override
  public Staged<Decision> plan(PlanNode node, Set<Symbol> wanted, Planning planning) {
    TopN top = TopN.of(node).orElse(null);
    if (top == null
        || FilteredScan.of(top.input()).isPresent()
        || !Plans.isRepeatable(top.input())) {
      return Decision.pass();
    }
    List<DrivingTable> drivers = DrivingTable.candidates(top.input(), top.order(), planning);
    if (drivers.isEmpty()) {
      return Decision.pass();
    }
    List<PlanNode> tables =
        Items.map(
            drivers, (DrivingTable driver) -> driver.pathIn(top.input()).orElseThrow().node());
    Staged<DrivingTable> largest =
        drivers.size() == 1
            ? Staged.done(drivers.get(0))
            : Estimates.guessOrAsk(tables, planning)
                .map(rows -> drivers.get(rows.indexOf(Collections.max(rows))));
    return Decision.of(largest.then(driver -> new Rounds(top, driver, wanted, planning).start()));
  }

  /** The state of one top-N between its rounds. */
  private static final class Rounds {
    /** How many more rows than expected a round reads, so that a few misses cost no second one. */
    private static final double SLACK = 1.25;

    private static final int LEAST_GROWTH = 4;
    private static final int ROWS_OF_A_LARGE_GROUP = 2;

    private final TopN top;
    private final DrivingTable driver;
    private final Set<Symbol> wanted;
    private final Planning planning;
    private final Symbol position = new Symbol("the cluster's order", ScalarType.BIGINT);
    private PlanNode plan;
    private long fetchedBefore;

    Rounds(TopN top, DrivingTable driver, Set<Symbol> wanted, Planning planning) {
      this.top = top;
      this.driver = driver;
      this.wanted = wanted;
      this.planning = planning;
      this.plan = top.input();
    }

    Staged<PhysicalPlan> start() {
      return FilteredSides.send(top, driver, top.needed(wanted), planning)
          .then(
              narrowed -> {
                plan = narrowed.plan();
                fetchedBefore = planning.facts().rowsFetched();
                long rows = (long) (top.count() * narrowed.rowsPerMatch() * SLACK) + 1;
                return rows > mostRows() ? whole() : round(rows);
              });
    }

    private long mostRows() {
      return (long)
          Math.max((double) planning.costs().largeRows(), 2.0 * LEAST_GROWTH * top.count());
    }

    private Staged<PhysicalPlan> round(long rows) {
      JoinPath path = driver.pathIn(plan).orElse(null);
      if (path == null) {
        return planning.planWithLater(top.over(plan), wanted);
      }
      Set<Symbol> columns = Set.copyOf(path.columnsRead(top.needed(wanted)));
      return Offers.firstRows(path.scan(), columns, driver.order(), rows, planning)
          .then(
              offer -> {
                if (!(offer instanceof Decision.Planned read)) {
                  return planning.planWithLater(top.over(plan), wanted);
                }
                PhysicalPlan numbered =
                    new PhysicalPlan.WindowExec(
                        new PhysicalPlan.LimitExec(read.plan(), rows, 0),
                        Window.identifyingRows(path.node(), position));
                String purpose = "join only the first rows of " + driver.table().table().name();
                return planning
                    .fetch(new Limit(path.node(), rows, 0), numbered, purpose)
                    .then(prefix -> join(path, prefix, rows));
              });
    }

    private Staged<PhysicalPlan> join(JoinPath path, StageRows prefix, long asked) {
      PlanNode joined =
          driver.isGrouped()
              ? path.replacedBy(prefix.node())
              : path.replacedBy(prefix.node(), position);
      if (prefix.rowCount() < asked || prefix.contents().isEmpty()) {
        return firstRows(joined, planning).map(top::cut);
      }
      return firstRows(joined, planning)
          .then(
              rows -> planning.fetch(joined, new PhysicalPlan.LimitExec(rows, top.count(), 0), ""))
          .then(
              found -> {
                if (found.rowCount() == top.count() && isFinal(found, prefix)) {
                  return Staged.done(top.cut(new PhysicalPlan.StageScan(found.node(), true)));
                }
                // Groups of many rows are better computed by the source than from ever more rows.
                boolean hasLargeGroups =
                    driver.isGrouped()
                        && found.rowCount() < top.count()
                        && ROWS_OF_A_LARGE_GROUP
                                * distinct(prefix.contents().orElseThrow(), driver.order())
                            <= asked;
                found.discard();
                prefix.discard();
                double growth =
                    Math.max(LEAST_GROWTH, SLACK * top.count() / (found.rowCount() + 1));
                return hasLargeGroups ? whole() : tryMore((long) (asked * growth), growth);
              });
    }

    /** The rounds end before they cost more than reading the tables, or more than a large read. */
    private Staged<PhysicalPlan> tryMore(long rows, double growth) {
      long spent = planning.facts().rowsFetched() - fetchedBefore;
      if (rows > mostRows() || spent > mostRows()) {
        return whole();
      }
      if (spent * (1 + growth) <= planning.costs().smallRows()) {
        return round(rows);
      }
      return Estimates.rows(Items.map(JoinPath.throughGroups(plan), JoinPath::node), planning)
          .then(
              counts ->
                  spent * (1 + growth) > counts.stream().mapToDouble(Long::doubleValue).sum()
                      ? whole()
                      : round(rows));
    }

    /** Whether no row beyond the prefix could come before the last row found. */
    private boolean isFinal(StageRows found, StageRows prefix) {
      if (driver.order().size() == top.order().size() && !driver.isGrouped()) {
        return true;
      }
      Batch lastFound =
          lastKeys(found.contents().orElseThrow(), top.order().subList(0, driver.order().size()));
      Batch lastRead = lastKeys(prefix.contents().orElseThrow(), driver.order());
      return RowOrder.of(driver.order())
              .compare(lastFound, lastFound.rowCount() - 1, lastRead, lastRead.rowCount() - 1)
          < 0;
    }

    private static Batch lastKeys(StageContents rows, List<SortKey> order) {
      return rows.evaluate(Items.map(order, SortKey::expr), rows.store().batchCount() - 1);
    }

    /** The first rows of a plan that has the position of each row of the driving table. */
    private Staged<PhysicalPlan> firstRows(PlanNode joined, Planning through) {
      List<Symbol> positions = driver.isGrouped() ? List.of() : List.of(position);
      Set<Symbol> needed = Exprs.symbols(positions, top.needed(wanted));
      if (top.order().isEmpty()) {
        return through.plan(joined, needed);
      }
      List<Symbol> tieBreakers =
          Items.concat(positions, top.input().outputs().stream().filter(wanted::contains).toList());
      return through
          .plan(joined, needed)
          .map(rows -> new PhysicalPlan.SortExec(rows, top.order(), tieBreakers, top.count()));
    }

    /**
     * Joins the whole tables. Ties must still come as they would from a prefix, but a sorted read
     * of a large table is slow. So that read is made only if there are ties, and only for their
     * values.
     */
    private Staged<PhysicalPlan> whole() {
      JoinPath path = driver.pathIn(plan).orElse(null);
      if (path == null || top.order().isEmpty() || driver.isGrouped()) {
        return planning.planWithLater(top.over(plan), wanted);
      }
      Planning twice = planning.rereading(plan);
      Limit first = new Limit(new Sort(plan, top.order()), top.count() + 1, 0);
      return Estimates.rows(path.node(), planning)
          .then(
              rows ->
                  rows <= mostRows()
                      ? inSourceOrder(plan, planning)
                      : twice
                          .planWithLater(first, top.needed(wanted))
                          .then(found -> twice.fetch(first, found, ""))
                          .then(found -> settleTies(found, twice)));
    }

    private Staged<PhysicalPlan> settleTies(StageRows found, Planning twice) {
      if (found.contents().filter(this::hasTies).isEmpty()) {
        return Staged.done(top.cut(new PhysicalPlan.StageScan(found.node(), true)));
      }
      List<Symbol> leading = List.copyOf(Exprs.symbols(driver.order().get(0).expr()));
      return twice
          .fetch(
              found.node(),
              new PhysicalPlan.ProjectExec(
                  new PhysicalPlan.StageScan(found.node(), true), Plans.zip(leading, leading)),
              "")
          .then(
              values ->
                  inSourceOrder(LateMaterialisation.withValuesOf(values, plan, twice), twice));
    }

    private boolean hasTies(StageContents rows) {
      return distinct(rows, top.order()) < rows.store().rowCount();
    }

    private static long distinct(StageContents rows, List<SortKey> order) {
      List<Expr> keys = Items.map(order, SortKey::expr);
      GroupTable distinct = GroupTable.of(Items.map(keys, Expr::type));
      for (int i = 0; i < rows.store().batchCount(); i++) {
        Batch batch = rows.evaluate(keys, i);
        distinct.add(batch, new int[batch.rowCount()]);
      }
      return distinct.size();
    }

    private Staged<PhysicalPlan> inSourceOrder(PlanNode narrowed, Planning through) {
      JoinPath path = driver.pathIn(narrowed).orElse(null);
      if (path == null) {
        return through.planWithLater(top.over(narrowed), wanted);
      }
      Window numbered =
          new Window(
              path.node(),
              List.of(),
              driver.order(),
              Window.identifyingRows(path.node(), position).calls());
      Planning explained =
          through.inEngine(
              new Work.TopRows(top.order(), top.count()).toString(),
              "too few of the first rows find a match");
      return firstRows(path.replacedBy(numbered, position), explained).map(top::cut);
    }
  }
}
