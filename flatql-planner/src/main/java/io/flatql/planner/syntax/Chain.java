package io.flatql.planner.syntax;

import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.error.Span;
import io.flatql.planner.plan.PlanWithOutputs;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query as the fluent API builds it: each step works on the rows of the one before. Unlike a
 * subquery's, a step's tables keep their aliases and its rows keep their order.
 */
public sealed interface Chain extends QueryBody {

  @Override
  default Span span() {
    return Span.NONE;
  }

  /** An index, pattern or common table. */
  record From(Identifier table) implements Chain {}

  /** A table that is in no catalog. */
  record Given(Table table) implements Chain {}

  /** A query with parameters of its own. */
  record Sql(SqlQuery query, Arguments arguments) implements Chain {}

  /** Rows whose plan is made elsewhere, over the same catalog, and keeps any order that it has. */
  record Planned(Function<Catalog, PlanWithOutputs> rows, List<String> names) implements Chain {}

  /** Lets the input name the definition as a table. */
  record With(Chain input, Identifier name, Chain definition) implements Chain {}

  /** All the input's columns under one alias. */
  record As(Chain input, String alias) implements Chain {}

  /** The rows that meet a condition. */
  record Where(Chain input, SqlExpression condition, Arguments arguments) implements Chain {}

  /** The rows that match a query in the terms of their source. */
  record Search(Chain input, Object query) implements Chain {}

  /** The rows in a new order, whose ties keep the earlier one. */
  record OrderBy(Chain input, List<OrderItem> keys, Arguments arguments) implements Chain {}

  /** The first rows. */
  record Limit(Chain input, long count, long offset) implements Chain {}

  /**
   * One {@code SELECT} block over the input.
   *
   * @param items if there are none, the keys of {@code groupBy} or else all columns
   * @param orderBy its ties keep the input's order, unless the rows are grouped
   */
  record Select(
      Chain input,
      List<SelectItem> items,
      List<SqlExpression> groupBy,
      boolean distinct,
      List<OrderItem> orderBy,
      Arguments arguments)
      implements Chain {

    /** A block that changes nothing. */
    public static Select over(Chain input) {
      return new Select(input, List.of(), List.of(), false, List.of(), Arguments.NONE);
    }

    public Select withItems(List<SelectItem> newItems) {
      return new Select(input, newItems, groupBy, distinct, orderBy, arguments);
    }

    public Select withGroupBy(List<SqlExpression> keys) {
      return new Select(input, items, keys, distinct, orderBy, arguments);
    }

    public Select withDistinct() {
      return new Select(input, items, groupBy, true, orderBy, arguments);
    }

    public Select withOrderBy(List<OrderItem> keys) {
      return new Select(input, items, groupBy, distinct, keys, arguments);
    }

    public Select withMore(Arguments more) {
      return new Select(input, items, groupBy, distinct, orderBy, arguments.and(more));
    }
  }

  /**
   * A join that keeps the order of its inputs. An ANTI join keeps the right side's columns, as
   * NULLs.
   *
   * @param into the column that takes the place of the right side's, if one does
   */
  record Join(
      Chain left,
      Chain right,
      SqlTable.JoinKind kind,
      boolean asOf,
      SqlExpression condition,
      Arguments arguments,
      @Nullable Into into)
      implements Chain {}

  /** A column with each left row's matches: a list of them all, or else the only one. */
  record Into(String name, boolean isList) {}

  /**
   * One page of the input's rows, the number of all of them, and that number for each value of each
   * facet. The columns are: the part that a row belongs to, which is 0 for the page, 1 for the
   * total and from 2 for the facets; a count; one for each facet; and the input's own.
   */
  record Page(Chain input, long count, long offset, List<SelectItem> facets) implements Chain {}
}
