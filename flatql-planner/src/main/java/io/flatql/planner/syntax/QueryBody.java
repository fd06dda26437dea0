package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What yields the rows of a query, before they are ordered and cut. */
public sealed interface QueryBody
    permits SqlQuery,
        Chain,
        Pivot,
        Unpivot,
        QueryBody.Select,
        QueryBody.SetOperation,
        QueryBody.Values {

  Span span();

  /**
   * One {@code SELECT} block.
   *
   * @param distinct true for {@code DISTINCT} and for {@code DISTINCT ON}
   * @param from a comma list is a chain of cross joins
   */
  record Select(
      boolean distinct,
      List<SqlExpression> distinctOn,
      List<SelectItem> items,
      @Nullable SqlTable from,
      @Nullable SqlExpression where,
      @Nullable GroupBy groupBy,
      @Nullable SqlExpression having,
      List<NamedWindow> windows,
      @Nullable SqlExpression qualify,
      Span span)
      implements QueryBody {
    public Select {
      distinctOn = List.copyOf(distinctOn);
      items = List.copyOf(items);
      windows = List.copyOf(windows);
    }

    /** A block with no other clause than these. */
    public static Select of(
        List<SelectItem> items, @Nullable SqlTable from, @Nullable GroupBy groupBy, Span span) {
      return new Select(false, List.of(), items, from, null, groupBy, null, List.of(), null, span);
    }
  }

  /** Two bodies combined; {@code INTERSECT} has already been bound tighter than the others. */
  record SetOperation(
      SetOperator operator, boolean all, boolean byName, QueryBody left, QueryBody right, Span span)
      implements QueryBody {}

  /** {@code VALUES (...), (...)}. The rows may differ in length. */
  record Values(List<List<SqlExpression>> rows, Span span) implements QueryBody {
    public Values {
      rows = rows.stream().map(List::copyOf).toList();
    }
  }

  /** An entry of the {@code WINDOW} clause. */
  record NamedWindow(Identifier name, WindowSpec window) {}

  /** The ways to combine two bodies. */
  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }
}
