package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.OrderedQuery;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.QueryBody;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a query can name beyond its own FROM clause.
 *
 * @param commonTable the common table declared last, which leads to the earlier ones
 * @param outer the place in an enclosing query at which this one stands
 */
public record Environment(
    BindContext binding,
    NestedQueryBinder queries,
    @Nullable CommonTable commonTable,
    @Nullable ExpressionBinder outer) {

  public BoundQuery bind(QueryBody query) {
    return bindSorted(query).rows();
  }

  public OrderedQuery bindSorted(QueryBody query) {
    return queries.bindSorted(query, this);
  }

  public Environment with(CommonTable table) {
    return new Environment(binding, queries, table, outer);
  }

  /** Binds a stretch of text that has parameters of its own. */
  public <T> T using(Arguments arguments, Function<Environment, T> work) {
    BindContext own = binding.with(Parameters.of(arguments));
    T bound = work.apply(new Environment(own, queries, commonTable, outer));
    own.checkParameterCount();
    return bound;
  }

  public Environment inside(ExpressionBinder place) {
    return new Environment(binding, queries, commonTable, place);
  }

  public Optional<CommonTable> find(String name) {
    CommonTable table = commonTable;
    while (table != null && !table.name().equalsIgnoreCase(name)) {
      table = table.previous();
    }
    return Optional.ofNullable(table);
  }
}
