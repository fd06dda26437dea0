package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Nouns;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a search function, which must be known before any row is fetched. */
record SearchArguments(SqlExpression.Call call, ExpressionBinder place) {
  /** Refuses a call that has neither that many arguments, nor options after them. */
  void requireCount(int count) {
    if (call.arguments().size() != count && call.arguments().size() != count + 1) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "%s takes %s, and then its options if it has any"
              .formatted(call.name(), Nouns.counted(count, "argument")),
          call.span());
    }
  }

  /** The value of an argument as the type, or null for NULL. */
  @Nullable Object constant(int position, SqlType type, String meaning) {
    SqlExpression argument = call.arguments().get(position);
    Expr value = place.bind(argument);
    if (!Exprs.isConstant(value)) {
      throw BindErrors.invalid(meaning + " must be a constant or a parameter", argument.span());
    }
    return place.binding().functions.evaluate(Coercions.explicitCast(value, type, false)).value();
  }

  @Nullable String text(int position) {
    return (String) constant(position, ScalarType.VARCHAR, "The text to search for");
  }

  /** Options such as {@code 'operator=and;fuzziness=auto'}, if the call has that argument. */
  Map<String, String> options(int position) {
    Object text =
        position < call.arguments().size()
            ? constant(position, ScalarType.VARCHAR, "The options")
            : null;
    Map<String, String> options = new LinkedHashMap<>();
    for (String option : Objects.toString(text, "").split(";", -1)) {
      String[] parts = option.split("=", 2);
      if (parts.length == 2) {
        options.put(parts[0].strip().toLowerCase(Locale.ROOT), parts[1].strip());
      } else if (!option.isBlank()) {
        throw BindErrors.invalid(
            "The option '%s' has no value. Write options as 'name=value;name=value'"
                .formatted(option),
            call.arguments().get(position).span());
      }
    }
    return options;
  }

  /** The field of an index that the first argument names. */
  Lineage.Origin field() {
    SqlExpression argument = call.arguments().get(0);
    return place
        .binding()
        .lineage
        .of(place.bind(argument))
        .orElseThrow(
            () ->
                BindErrors.invalid(
                    "The first argument of "
                        + call.name()
                        + " must be a field of an index, without single quotes",
                    argument.span()));
  }
}
