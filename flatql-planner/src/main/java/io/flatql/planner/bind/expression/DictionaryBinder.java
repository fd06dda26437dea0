package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Dictionary;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Lookup;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.List;

/** Binds dictGet, dictGetOrDefault and dictHas to the rows that the dictionary has now. */
record DictionaryBinder(SqlExpression.Call call, ExpressionBinder place) {

  /** {@code dictGet(dictionary, attribute, key)}. */
  Lookup get() {
    BindErrors.checkArgumentCount(call, 3);
    return attribute();
  }

  /** {@code dictGetOrDefault(dictionary, attribute, key, default)}. */
  Expr getOrDefault() {
    BindErrors.checkArgumentCount(call, 4);
    Lookup found = attribute();
    place.binding().limits.repeated(found.key());
    List<Expr> results = Coercions.unify(List.of(place.bind(call.arguments().get(3)), found));
    return Case.of(isMissing(found.dictionary(), found.key()), results.get(0), results.get(1));
  }

  /** {@code dictHas(dictionary, key)}. */
  Expr has() {
    BindErrors.checkArgumentCount(call, 2);
    Dictionary dictionary = place.binding().catalog.dictionary(name(0));
    return new Not(isMissing(dictionary, key(1, dictionary)));
  }

  private static Expr isMissing(Dictionary dictionary, Expr key) {
    return new IsNull(new Lookup(dictionary, dictionary.keyAttribute(), key));
  }

  private Lookup attribute() {
    Dictionary dictionary = place.binding().catalog.dictionary(name(0));
    List<String> names = Items.map(dictionary.attributes(), StructType.Field::name);
    String name = name(1);
    int attribute = Identifiers.indexOf(names, name);
    if (attribute < 0) {
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_COLUMN, "attribute", name, names, call.arguments().get(1).span());
    }
    return new Lookup(dictionary, attribute, key(2, dictionary));
  }

  private String name(int position) {
    SqlExpression argument = call.arguments().get(position);
    if (place.bind(argument) instanceof Literal literal && literal.value() instanceof String name) {
      return name;
    }
    throw BindErrors.invalid(
        "A dictionary and its attribute are named by strings, as in dictGet('plans', 'tier', id)",
        argument.span());
  }

  /** The key is converted, never the dictionary. As with {@code _id}, an integer finds its text. */
  private Expr key(int position, Dictionary dictionary) {
    Expr key = place.bind(call.arguments().get(position));
    SqlType type = dictionary.attributes().get(dictionary.keyAttribute()).type();
    if (type == ScalarType.VARCHAR && key.type().isInteger()) {
      return Coercions.explicitCast(key, type, false);
    }
    if (!(key.type() instanceof ListType) || type instanceof ListType) {
      List<Expr> compared = Coercions.forComparison(List.of(key, new Symbol("key", type)), true);
      if (compared.get(1) instanceof Symbol) {
        return compared.get(0);
      }
    }
    throw new QueryException(
        ErrorCode.TYPE_MISMATCH,
        "The keys of the dictionary %s are %s, and %s is %s. Use CAST, or UNNEST for a LIST"
            .formatted(dictionary.name(), type, key, key.type()));
  }
}
