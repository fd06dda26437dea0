package io.flatql.planner.bind.query;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.expression.ClauseKind;
import io.flatql.planner.bind.expression.Environment;
import io.flatql.planner.bind.expression.QueryBlock;
import io.flatql.planner.bind.expression.ResultNames;
import io.flatql.planner.bind.expression.SelectList;
import io.flatql.planner.bind.from.FromBinder;
import io.flatql.planner.bind.scope.BoundFrom;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.plan.Limit;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Pivot;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds PIVOT as the grouped SELECT that it stands for, with a FILTER on each aggregate. */
final class PivotBinder {
  private static final int MOST_COLUMNS = 1000;

  private final Pivot pivot;
  private final Environment environment;
  private final Span span;

  /** A value of an axis or a combination of them, with the conditions that pick its rows. */
  private record Heading(List<String> names, List<SqlExpression> conditions) {
    Heading and(Heading other) {
      return new Heading(
          Items.concat(names, other.names), Items.concat(conditions, other.conditions));
    }
  }

  PivotBinder(Pivot pivot, Environment environment) {
    this.pivot = pivot;
    this.environment = environment;
    this.span = pivot.span();
  }

  BoundQuery bind() {
    BoundFrom source = new FromBinder(environment).bind(pivot.source());
    List<SelectItem> aggregates =
        pivot.aggregates().isEmpty()
            ? List.of(
                new SelectItem(Call.of("count", List.of(SqlExpression.Star.of(span)), span), null))
            : pivot.aggregates();
    List<SqlExpression> keys =
        pivot.groupBy().isEmpty()
            ? ColumnReferences.othersThan(
                Items.concat(
                    Items.map(pivot.axes(), Pivot.Axis::key),
                    Items.map(aggregates, SelectItem::expression)),
                source.scope())
            : pivot.groupBy();
    List<SelectItem> items = new ArrayList<>(Items.map(keys, key -> new SelectItem(key, null)));
    for (Heading heading : headings(aggregates.size())) {
      aggregates.forEach(aggregate -> items.add(cell(heading, aggregate)));
    }
    QueryBody.Select select =
        QueryBody.Select.of(items, null, new GroupBy.Sets(List.of(keys)), span);
    return new SelectBinder(select, environment, source).bind(List.of()).rows();
  }

  private List<Heading> headings(int aggregates) {
    List<Heading> headings = List.of(new Heading(List.of(), List.of()));
    for (Pivot.Axis axis : pivot.axes()) {
      List<Heading> own =
          Items.map(
              axis.values().isEmpty() ? find(axis) : axis.values(),
              value -> heading(axis.key(), value));
      if ((long) headings.size() * own.size() * aggregates > MOST_COLUMNS) {
        throw new QueryException(
            ErrorCode.LIMIT_EXCEEDED,
            "PIVOT would make more than "
                + MOST_COLUMNS
                + " columns. List the wanted values with IN, or use GROUP BY",
            span);
      }
      headings = headings.stream().flatMap(outer -> own.stream().map(outer::and)).toList();
    }
    return headings;
  }

  /** Runs a query for the values of an axis. As in DuckDB, they are in the order of their text. */
  private List<SelectItem> find(Pivot.Axis axis) {
    SqlQuery values = axis.query() != null ? axis.query() : distinctValues(axis.key());
    BoundQuery rows = environment.binding().limits.again(() -> environment.bind(values));
    SqlType type = rows.types().get(0);
    if (rows.columns().size() > 1
        || type instanceof ListType
        || type instanceof StructType
        || !Plans.freeSymbols(rows.plan()).isEmpty()
        || Plans.readsOuterSlot(rows.plan())) {
      throw BindErrors.invalid(
          "PIVOT can find only single values that depend on no outer query. List them with IN, or UNNEST a list first",
          axis.key().span());
    }
    BoundQuery texts = rows.castTo(List.of(ScalarType.VARCHAR));
    Stream<String> found =
        environment
            .binding()
            .lookAhead
            .texts(texts.relation().withPlan(new Limit(texts.plan(), MOST_COLUMNS + 2, 0)))
            .stream()
            .distinct();
    return (axis.query() == null ? found.sorted() : found)
        .map(text -> new SelectItem(new SqlExpression.StringLiteral(text, span), null))
        .toList();
  }

  private SqlQuery distinctValues(SqlExpression key) {
    return SqlQuery.of(
        QueryBody.Select.of(
            List.of(new SelectItem(key, null)),
            pivot.source(),
            new GroupBy.Sets(List.of(List.of(key))),
            span));
  }

  private Heading heading(SqlExpression key, SelectItem value) {
    List<SqlExpression> keys = ColumnReferences.members(key);
    List<SqlExpression> values =
        Items.map(ColumnReferences.members(value.expression()), PivotBinder::nameAsText);
    if (keys.size() != values.size()) {
      throw BindErrors.invalid(
          "Each value of this PIVOT needs " + Nouns.counted(keys.size(), "member"),
          value.expression().span());
    }
    List<SqlExpression> conditions = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String text = textOf(values.get(i));
      names.add(text == null ? "NULL" : text);
      conditions.add(
          text == null
              ? new SqlExpression.IsNull(keys.get(i), span)
              : new SqlExpression.Comparison(
                  SqlExpression.ComparisonOperator.EQUAL, keys.get(i), values.get(i), span));
    }
    return new Heading(value.alias() == null ? names : List.of(value.alias().text()), conditions);
  }

  /** In {@code IN (new, used)} the words are values. */
  private static SqlExpression nameAsText(SqlExpression value) {
    return SelectList.bareName(value)
        .<SqlExpression>map(name -> new SqlExpression.StringLiteral(name, value.span()))
        .orElse(value);
  }

  private @Nullable String textOf(SqlExpression written) {
    Expr value = new QueryBlock(environment, Scope.EMPTY).in(ClauseKind.VALUES).bind(written);
    if (!Exprs.isConstant(value)) {
      throw BindErrors.invalid("A value of PIVOT must be a constant", written.span());
    }
    Expr text = Coercions.explicitCast(value, ScalarType.VARCHAR, false);
    return (String) environment.binding().functions.evaluate(text).value();
  }

  private SelectItem cell(Heading heading, SelectItem aggregate) {
    List<String> names = new ArrayList<>(heading.names());
    if (aggregate.alias() != null) {
      names.add(aggregate.alias().text());
    } else if (pivot.aggregates().size() > 1 || names.isEmpty()) {
      names.add(ResultNames.of(aggregate.expression()));
    }
    SqlExpression value = aggregate.expression();
    for (SqlExpression condition : heading.conditions()) {
      value = new SqlExpression.Filtered(value, condition, value.span());
    }
    return new SelectItem(value, Identifier.of(String.join("_", names)));
  }
}
