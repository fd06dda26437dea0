package io.flatql;

import io.flatql.internal.split.Recipe;
import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Chain;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlStatement;
import java.util.List;
import java.util.function.Function;

/**
 * A statement with its parameters.
 *
 * @param text how it was written, for logs and listeners
 * @param recipe the calls that built it, for splits
 */
record Invocation(String text, SqlStatement statement, Arguments arguments, Recipe recipe) {
  static Invocation of(String text, Chain chain, Recipe recipe) {
    return new Invocation(text, SqlQuery.of(chain), Arguments.NONE, recipe);
  }

  /** The statement as a chain that further steps can be added to. */
  Chain chain() {
    if (!(statement instanceof SqlQuery query)) {
      throw new FlatQLException(
          FlatQLException.Code.UNSUPPORTED, "Only a query can be built upon, and not " + text);
    }
    return query.body() instanceof Chain chain ? chain : new Chain.Sql(query, arguments);
  }

  /** The statement, with one more table in sight of the query that it is, explains or describes. */
  SqlStatement withTable(String name, Function<Chain, SqlQuery> seeingTable) {
    if (statement instanceof SqlStatement.Explain explain) {
      return new SqlStatement.Explain(
          seeingTable.apply(with(explain.query()).chain()), explain.analyze());
    }
    if (statement instanceof SqlStatement.DescribeQuery describe) {
      return new SqlStatement.DescribeQuery(seeingTable.apply(with(describe.query()).chain()));
    }
    if (statement instanceof SqlStatement.DescribeTable describe
        && describe.table().text().equalsIgnoreCase(name)) {
      return new SqlStatement.DescribeQuery(seeingTable.apply(new Chain.From(describe.table())));
    }
    return statement instanceof SqlQuery ? seeingTable.apply(chain()) : statement;
  }

  /** A statement with the same columns that fetches nothing. */
  Invocation withoutRows() {
    if (statement instanceof SqlQuery query) {
      SqlExpression none = new SqlExpression.NumberLiteral("0", query.span());
      return with(new SqlQuery(List.of(), query, List.of(), none, null, query.span()));
    }
    return explained();
  }

  /** The EXPLAIN of a query. SHOW and DESCRIBE fetch nothing, and stay as they are. */
  Invocation explained() {
    if (statement instanceof SqlStatement.Explain explain) {
      return with(new SqlStatement.Explain(explain.query(), false));
    }
    return statement instanceof SqlQuery query
        ? with(new SqlStatement.Explain(query, false))
        : this;
  }

  private Invocation with(SqlStatement other) {
    return new Invocation(text, other, arguments, recipe);
  }
}
