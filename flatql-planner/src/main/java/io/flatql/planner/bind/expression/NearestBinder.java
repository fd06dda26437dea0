package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpressions;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds {@code knn(field, vector, k [, options])}, which its WHERE clause then plans. */
public final class NearestBinder {
  /** The most neighbours that Elasticsearch finds. */
  private static final int MOST_NEIGHBOURS = 10_000;

  private final SqlExpression.Call call;
  private final ExpressionBinder place;
  private final SearchArguments arguments;

  NearestBinder(SqlExpression.Call call, ExpressionBinder place) {
    this.call = call;
    this.place = place;
    this.arguments = new SearchArguments(call, place);
  }

  /** Whether a condition calls {@code knn}, outside its subqueries. */
  public static boolean isIn(SqlExpression condition) {
    return (condition instanceof SqlExpression.Call call && SpecialForm.KNN.isCalledBy(call))
        || SqlExpressions.operands(condition).stream().anyMatch(NearestBinder::isIn);
  }

  Expr bind() {
    arguments.requireCount(3);
    if (place.clause() != ClauseKind.WHERE) {
      throw BindErrors.invalid("knn can stand only in WHERE", call.span());
    }
    Lineage.Origin field = arguments.field();
    Object vector = arguments.constant(1, new ListType(ScalarType.FLOAT), "The vector of knn");
    if (!(arguments.constant(2, ScalarType.BIGINT, "The k of knn") instanceof Long k)
        || k < 0
        || k > MOST_NEIGHBOURS) {
      throw BindErrors.invalid("The k of knn must be from 0 to " + MOST_NEIGHBOURS, call.span());
    }
    Map<String, String> options = arguments.options(3);
    if (!(vector instanceof List<?> numbers) || k == 0) {
      return Literal.FALSE;
    }
    TableSource source = field.source();
    Expr isNear =
        FullTextBinder.ask(
            source,
            new SourcePredicate.Nearest(
                field.column(), Items.map(numbers, this::dimension), k.intValue(), options));
    Symbol score = source.table().column("_score").flatMap(source::column).orElseThrow();
    place.block().neighbours.add(isNear, score, k, call.span());
    return isNear;
  }

  private Float dimension(@Nullable Object number) {
    if (number instanceof Float value && Float.isFinite(value)) {
      return value;
    }
    throw BindErrors.invalid("The vector of knn must hold only finite numbers", call.span());
  }
}
