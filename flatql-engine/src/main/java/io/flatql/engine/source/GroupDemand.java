package io.flatql.engine.source;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.SortKey;
import java.util.List;
import java.util.Optional;

/**
 * Which groups of an aggregate the statement can use. It is a hint: the engine still filters, sorts
 * and cuts. A source may leave out a group that it has proved to be of no use, and may return part
 * of one only if that part is of no use either.
 *
 * <p>A demand speaks of the statement's own groups, in terms of the scan's columns. The groups that
 * are offered with it may be finer.
 */
public sealed interface GroupDemand {
  /** Any {@code limit} groups. */
  record Any(List<Expr> keys, long limit) implements GroupDemand {
    @Override
    public String toString() {
      return "any " + limit + " groups";
    }
  }

  /** The first groups in an order of their keys. Later ones may be tied under it. */
  record FirstByKeys(List<Expr> keys, List<SortKey> order, long limit) implements GroupDemand {
    @Override
    public String toString() {
      return "first " + limit + " groups by " + Items.join(order, ", ");
    }
  }

  /**
   * The groups with the greatest values of a measure, or with the least. NULL is never wanted
   * first.
   */
  sealed interface ByMeasure extends GroupDemand {
    AggregateCall measure();

    boolean descending();
  }

  /**
   * The first groups by a measure.
   *
   * @param tieBreaker the key that decides among tied groups, if it is one
   */
  record Top(
      List<Expr> keys,
      AggregateCall measure,
      boolean descending,
      long limit,
      Optional<SortKey> tieBreaker)
      implements ByMeasure {
    @Override
    public String toString() {
      return "top " + limit + " groups by " + measure + (descending ? " DESC" : "");
    }
  }

  /** The groups whose measure is beyond a bound, or at it if that is {@code inclusive}. */
  record Having(
      List<Expr> keys, AggregateCall measure, boolean descending, Literal bound, boolean inclusive)
      implements ByMeasure {
    @Override
    public String toString() {
      return "groups with "
          + measure
          + (descending ? " >" : " <")
          + (inclusive ? "= " : " ")
          + bound;
    }
  }

  /** The keys of the statement's groups, less those that are constant. */
  List<Expr> keys();
}
