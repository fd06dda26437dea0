package io.flatql.engine.function;

import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.scalar.FunctionGroup;
import io.flatql.engine.expression.scalar.Implementation;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.operator.aggregate.AggregateFunctions;
import io.flatql.engine.operator.aggregate.Aggregation;
import io.flatql.engine.operator.aggregate.ListAggregation;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Functions that apply an aggregate to the elements of each list. */
final class ListAggregates extends FunctionGroup {
  private static final List<String> WITH_OWN_NAME =
      List.of(
          "sum",
          "avg",
          "min",
          "max",
          "count",
          "product",
          "median",
          "mode",
          "first",
          "last",
          "any_value",
          "string_agg",
          "bool_and",
          "bool_or",
          "bit_and",
          "bit_or",
          "bit_xor",
          "var_samp",
          "var_pop",
          "stddev_samp",
          "stddev_pop",
          "mad",
          "entropy",
          "skewness",
          "kurtosis");

  private final Functions functions;

  ListAggregates(Functions functions) {
    super("Aggregates of a list");
    this.functions = functions;
    Signature.Parameters listAndName =
        Signature.of(ANY_LIST, Parameter.constant(Parameter.of(ScalarType.VARCHAR)));
    Implementation general = Implementation.prepared(this::kernel);
    declare(
            "list_aggregate",
            "The aggregate with this name, of the elements and any further arguments.")
        .alias("list_aggr", "array_aggregate", "array_aggr", "aggregate")
        .add(listAndName.returns("ANY", this::resultType), general)
        .add(
            listAndName.and(Parameter.constant(ANY)).repeated().returns("ANY", this::resultType),
            general);
    for (String name : WITH_OWN_NAME) {
      Function<List<Expr>, List<Expr>> named = list -> List.of(list.get(0), Literal.of(name));
      declare("list_" + name, "list_aggregate with " + name + ".")
          .add(
              Signature.of(ANY_LIST).returns("ANY", list -> resultType(named.apply(list))),
              Implementation.expansion(
                  (all, call) -> all.scalar("list_aggregate", named.apply(call.arguments()))));
    }
  }

  private SqlType resultType(List<Expr> arguments) {
    return aggregate(arguments, element(arguments)).type();
  }

  private Kernel kernel(Call call) {
    Symbol element = element(call.arguments());
    Aggregation aggregation = AggregateFunctions.aggregation(aggregate(call.arguments(), element));
    Projection inputs = Projection.compile(aggregation.inputs(), List.of(element));
    return (arguments, type) -> {
      ListVector lists = Kernels.compacted(arguments.column(0));
      Batch elements = new Batch(List.of(lists.elements()), lists.elements().length());
      return new ListAggregation(
              aggregation, lists.owners(), lists.length(), inputs.evaluateWithin(elements))
          .results();
    };
  }

  private static Symbol element(List<Expr> arguments) {
    return new Symbol("element", ((ListType) arguments.get(0).type()).element());
  }

  private AggregateCall aggregate(List<Expr> arguments, Symbol element) {
    String name = String.valueOf(((Literal) arguments.get(1)).value()).toLowerCase(Locale.ROOT);
    if (functions
        .find(name)
        .filter(function -> function.kind() == FunctionDefinition.Kind.AGGREGATE)
        .isEmpty()) {
      throw new QueryException(
          ErrorCode.UNKNOWN_FUNCTION,
          "list_aggregate takes the name of an aggregate, such as 'sum', and not '" + name + "'");
    }
    AggregateCall call =
        functions.aggregate(
            name, Items.concat(List.of(element), arguments.subList(2, arguments.size())));
    // approx_count_distinct is a count to which its caller adds DISTINCT.
    return call.with(
        call.is(BuiltIn.COUNT) && call.has(Trait.ESTIMATE), call.filter(), call.order());
  }
}
