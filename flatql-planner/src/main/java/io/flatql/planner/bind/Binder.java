package io.flatql.planner.bind;

import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.fluent.ChainBinder;
import io.flatql.planner.bind.query.QueryBinder;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.LookAhead;
import io.flatql.planner.bind.typing.TypeResolver;
import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlStatement;
import io.flatql.planner.syntax.Views;
import java.time.Instant;

/** Turns a syntax tree into a typed logical plan, resolving names as DuckDB does. */
public final class Binder {
  private Binder() {}

  /**
   * Binds a statement. An {@code EXPLAIN} is bound as the query that it explains.
   *
   * @param now the value of {@code now()} throughout the statement
   * @param checkpoint is run often, and stops the binding if it throws
   * @throws ReplanException if the statement must be bound again to a corrected catalog
   */
  public static BoundQuery bind(
      SqlStatement statement,
      Catalog catalog,
      Functions functions,
      Views views,
      LookAhead lookAhead,
      Parameters parameters,
      Instant now,
      Runnable checkpoint) {
    catalog.expect(() -> views.tablesOf(statement));
    BindContext binding =
        new BindContext(
            catalog, functions, views, lookAhead, parameters, now, new StatementLimits(checkpoint));
    BoundQuery bound = bind(statement, binding);
    binding.checkParameterCount();
    return bound;
  }

  private static BoundQuery bind(SqlStatement statement, BindContext binding) {
    if (statement instanceof SqlStatement.ShowTables show) {
      return Descriptions.tables(binding, show.likePattern());
    }
    if (statement instanceof SqlStatement.ShowFunctions show) {
      return Descriptions.functions(binding, show.likePattern());
    }
    if (statement instanceof SqlStatement.DescribeTable describe) {
      Identifier name = describe.table();
      return binding.views.find(name.text()).isPresent()
          ? Descriptions.of(bind(SqlQuery.of(new Chain.From(name)), binding))
          : Descriptions.of(binding.table(name));
    }
    if (statement instanceof SqlStatement.DescribeQuery describe) {
      return Descriptions.of(bind(describe.query(), binding));
    }
    SqlQuery query =
        statement instanceof SqlStatement.Explain explain ? explain.query() : (SqlQuery) statement;
    BoundQuery bound =
        new Environment(binding, new QueryBinder(ChainBinder::bind), null, null).bind(query);
    return bound.castTo(Items.map(bound.types(), TypeResolver::settled));
  }
}
