package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.TypeName;
import java.util.List;

/** The aggregates that are formulas over others. Each of those takes the call's FILTER and OVER. */
record AggregateMacros(Call call) {
  /** The formula, or the call itself if it is of another function. */
  Call expand() {
    return switch (call.name()) {
      case "fsum", "kahan_sum", "sumkahan" -> aggregate("sum", real(1, 0));
      case "favg" -> aggregate("avg", real(1, 0));
      case "geomean", "geometric_mean" -> scalar("exp", aggregate("avg", scalar("ln", real(1, 0))));
      case "sem" ->
          scalar(
              "/",
              aggregate("stddev_pop", real(1, 0)),
              scalar("sqrt", aggregate("count", real(1, 0))));
      case "weighted_avg", "wavg" ->
          scalar(
              "/",
              aggregate("sum", scalar("*", real(2, 0), real(2, 1))),
              aggregate("sum", ifPresent(real(2, 0), real(2, 1))));
      case "regr_count" -> aggregate("count", ifPresent(real(2, 0), real(2, 1)));
      case "regr_avgx" -> aggregate("avg", ifPresent(real(2, 0), real(2, 1)));
      case "regr_avgy" -> aggregate("avg", ifPresent(real(2, 1), real(2, 0)));
      case "json_group_array", "json_agg", "jsonb_agg" ->
          scalar("to_json", aggregate("list", argument(1, 0)));
      case "json_group_object", "json_object_agg" ->
          scalar(
              "json_from_entries",
              aggregate("list", scalar("row", argument(2, 0), argument(2, 1))));
      case "sum_of_squares" -> aggregate("sum", scalar("*", real(1, 0), real(1, 0)));
      case "percentile" ->
          aggregate("quantile_cont", real(2, 0), scalar("/", argument(2, 1), number("100")));
      case "percentile_rank" -> {
        SqlExpression isUpTo =
            new SqlExpression.Comparison(
                SqlExpression.ComparisonOperator.LESS_OR_EQUAL,
                argument(2, 0),
                argument(2, 1),
                call.span());
        yield scalar("*", aggregate("avg", cast(isUpTo, "INTEGER")), number("100"));
      }
      default -> call;
    };
  }

  private Call aggregate(String name, SqlExpression... arguments) {
    return new Call(name, List.of(arguments), call.clauses(), call.span());
  }

  private Call scalar(String name, SqlExpression... arguments) {
    return Call.of(name, List.of(arguments), call.span());
  }

  private SqlExpression argument(int count, int position) {
    BindErrors.checkArgumentCount(call, count);
    return call.arguments().get(position);
  }

  private SqlExpression real(int count, int position) {
    return cast(argument(count, position), "DOUBLE");
  }

  private SqlExpression cast(SqlExpression value, String type) {
    return new SqlExpression.Cast(
        value, new TypeName.Simple(type, List.of(), call.span()), false, call.span());
  }

  private SqlExpression ifPresent(SqlExpression tested, SqlExpression value) {
    return scalar("nvl2", tested, value, new SqlExpression.NullLiteral(call.span()));
  }

  private SqlExpression number(String digits) {
    return new SqlExpression.NumberLiteral(digits, call.span());
  }
}
