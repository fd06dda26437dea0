package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.esql.NumberForms;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Not;
import java.util.List;

/** Functions that choose among their arguments. */
final class ConditionalFunctions extends FunctionGroup {
  ConditionalFunctions() {
    super("Conditional functions");
    declare("coalesce", "The first argument that is not NULL.")
        .alias("ifnull", "nvl", "isnull")
        .add(
            Signature.of(ELEMENT).repeated().returnsTypeOf(0),
            expansion((functions, call) -> new Coalesce(call.arguments())));
    declare("if", "The second argument if the first is true, and otherwise the third.")
        .alias("iff")
        .add(
            Signature.of(ANY, ELEMENT, ELEMENT).returnsTypeOf(1),
            expansion(
                (functions, call) -> choose(Coercions.cast(argument(call, 0), BOOLEAN), call)));
    declare("iif", "As if, where the third argument may be left out for NULL.")
        .add(
            Signature.of(ANY, ELEMENT, ELEMENT).returnsTypeOf(1),
            expansion((functions, call) -> functions.scalar("if", call.arguments())))
        .add(
            Signature.of(ANY, ANY).returnsTypeOf(1),
            expansion(
                (functions, call) ->
                    functions.scalar(
                        "if",
                        Items.concat(call.arguments(), List.of(Literal.nullOf(call.type()))))));
    declare("nvl2", "The second argument if the first is not NULL, and otherwise the third.")
        .add(
            Signature.of(ANY, ELEMENT, ELEMENT).returnsTypeOf(1),
            expansion((functions, call) -> choose(new Not(new IsNull(argument(call, 0))), call)));
    declare("nullif", "NULL if the arguments are equal, and otherwise the first.")
        .add(Signature.of(ANY, ANY).returnsTypeOf(0), expansion((functions, call) -> nullIf(call)));
    declare("greatest", "The greatest of the arguments that are not NULL.")
        .inEsql(NumberForms.GREATEST)
        .add(Signature.of(ELEMENT).repeated().returnsTypeOf(0), seeingNulls(extreme(1)));
    declare("least", "The least of the arguments that are not NULL.")
        .inEsql(NumberForms.LEAST)
        .add(Signature.of(ELEMENT).repeated().returnsTypeOf(0), seeingNulls(extreme(-1)));
    declare("typeof", "The name of the argument's type.")
        .add(
            Signature.of(ANY).returns(VARCHAR),
            expansion((functions, call) -> Literal.of(argument(call, 0).type().toString())));
  }

  private static Expr choose(Expr condition, Call call) {
    return Case.of(condition, argument(call, 1), argument(call, 2));
  }

  private static Expr nullIf(Call call) {
    List<Expr> compared = Coercions.forComparison(call.arguments(), true);
    return Case.of(
        Comparison.equal(compared.get(0), compared.get(1)),
        Literal.nullOf(call.type()),
        argument(call, 0));
  }

  private static Kernel extreme(int direction) {
    return writing(
        (row, results) -> {
          int index = row.index();
          Vector best = row.vector(0);
          for (int i = 1; i < row.argumentCount(); i++) {
            Vector next = row.vector(i);
            if (best.isNull(index)
                || (!next.isNull(index)
                    && direction * next.compareValues(index, best, index) > 0)) {
              best = next;
            }
          }
          results.append(best, index);
        });
  }
}
