package io.flatql;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.Span;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Adds fluent calls to a chain. Neighbours that SQL would write as one block become one. */
final class Steps {
  private Steps() {}

  static Chain select(Chain input, String[] items, Arguments arguments) {
    Chain.Select block =
        input instanceof Chain.Select open && open.items().isEmpty() && !open.distinct()
            ? open
            : Chain.Select.over(input);
    return block.withItems(parse("select", items, SqlParser::selectItems)).withMore(arguments);
  }

  static Chain groupBy(Chain input, String[] keys, Arguments arguments) {
    return Chain.Select.over(input)
        .withGroupBy(parse("groupBy", keys, SqlParser::expressions))
        .withMore(arguments);
  }

  static Chain distinct(Chain input) {
    return (input instanceof Chain.Select block ? block : Chain.Select.over(input)).withDistinct();
  }

  static Chain orderBy(Chain input, String[] keys, Arguments arguments) {
    List<OrderItem> order = parse("orderBy", keys, SqlParser::orderItems);
    return input instanceof Chain.Select block
        ? block.withOrderBy(Items.concat(order, block.orderBy())).withMore(arguments)
        : new Chain.OrderBy(input, order, arguments);
  }

  static Chain limit(Chain input, long count, long offset) {
    if (count < 0 || offset < 0) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER, "A limit and its offset cannot be negative");
    }
    return new Chain.Limit(input, count, offset);
  }

  static Chain.Page page(Chain input, long number, int size, String[] facets) {
    if (number < 1 || size < 0) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "Pages are numbered from 1, and their size cannot be negative");
    }
    List<SelectItem> items =
        facets.length == 0 ? List.of() : parse("page", facets, SqlParser::selectItems);
    if (items.stream().anyMatch(item -> item.expression() instanceof SqlExpression.Star)) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_STATEMENT, "A facet is one expression, and not *");
    }
    return new Chain.Page(input, size, (long) ((double) (number - 1) * size), items);
  }

  static Chain union(Chain first, Chain second, boolean all) {
    // A run of unions is kept flat, so that its length is not limited as nesting is.
    QueryBody left =
        first instanceof Chain.Sql sql
                && sql.query().body() instanceof QueryBody.SetOperation run
                && run.right() instanceof Chain
            ? run
            : first;
    QueryBody union =
        new QueryBody.SetOperation(
            QueryBody.SetOperator.UNION, all, false, left, second, Span.NONE);
    return new Chain.Sql(SqlQuery.of(union), Arguments.NONE);
  }

  private static <T> List<T> parse(String call, String[] texts, Function<String, List<T>> parser) {
    List<T> parsed = Arrays.stream(texts).flatMap(text -> parser.apply(text).stream()).toList();
    if (parsed.isEmpty()) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_STATEMENT, call + " needs at least one expression");
    }
    return parsed;
  }
}
