package io.flatql.planner.bind.from;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;

/** The lists that {@code json_each} unnests side by side: the keys, the values and their types. */
final class JsonEach {
  static final List<String> COLUMNS = List.of("key", "value", "type");

  private final Functions functions;
  private final Expr json;

  /** Takes a document and optionally a path in it. */
  JsonEach(List<Expr> arguments, Functions functions) {
    this.functions = functions;
    this.json = functions.scalar(arguments.size() == 1 ? "json" : "json_extract", arguments);
  }

  /** An array's keys are its positions from 0. A lone value is one row with no key. */
  List<Expr> lists() {
    SqlType texts = new ListType(ScalarType.VARCHAR);
    Expr positions = call("range", call("json_array_length", json));
    return List.of(
        byShape(call("json_keys", json), Coercions.cast(positions, texts), Literal.nullOf(texts)),
        ofMembers("json_extract"),
        ofMembers("json_type"));
  }

  private Expr ofMembers(String function) {
    return byShape(
        call(function, json, Literal.of("$.*")),
        call(function, json, Literal.of("$[*]")),
        call("list_value", call(function, json, Literal.of("$"))));
  }

  private Expr byShape(Expr ofObject, Expr ofArray, Expr ofLoneValue) {
    Expr shape = call("json_type", json);
    return new Case(
        List.of(
            new Case.When(new IsNull(json), Literal.nullOf(ofObject.type())),
            new Case.When(Comparison.equal(shape, Literal.of("OBJECT")), ofObject),
            new Case.When(Comparison.equal(shape, Literal.of("ARRAY")), ofArray)),
        ofLoneValue);
  }

  private Expr call(String function, Expr... arguments) {
    return functions.scalar(function, List.of(arguments));
  }
}
