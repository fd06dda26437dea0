package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_STRUCT;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.StructVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.Kernels;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions that build structs and take them apart. */
final class StructFunctions extends FunctionGroup {
  StructFunctions() {
    super("Struct functions");
    declare("row", "A struct of unnamed fields, as (a, b) is.")
        .add(
            Signature.of(ANY)
                .repeated()
                .returns(
                    "STRUCT", arguments -> StructType.positional(Items.map(arguments, Expr::type))),
            seeingNulls(StructFunctions::pack));
    declare("struct_pack", "A struct of named fields, written {'a': 1} or struct_pack(a := 1).")
        .add(
            Signature.of(ANY).repeated().returns("STRUCT", StructFunctions::refuseUnnamed),
            seeingNulls(StructFunctions::pack));
    declare("struct_extract", "The field with this name, as struct.name is, or at this position.")
        .add(
            Signature.of(ANY_STRUCT, Parameter.constant(ANY))
                .returns("ANY", StructFunctions::fieldType),
            Implementation.computed(StructFunctions::extraction)
                .declaredStrict()
                .rewritten((functions, call) -> withExactName(call)));
  }

  /** The struct that has a field for each name in a constant list. */
  static StructType namedBy(@Nullable Object list, Function<String, SqlType> types) {
    if (!(list instanceof List<?> names) || names.isEmpty()) {
      throw invalid("The list of names needs at least one");
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<StructType.Field> fields = new ArrayList<>();
    for (Object element : names) {
      if (!(element instanceof String name) || !seen.add(name)) {
        throw invalid("The names must be distinct and not NULL, unlike " + element);
      }
      fields.add(new StructType.Field(name, types.apply(name)));
    }
    return new StructType(List.copyOf(fields));
  }

  static SqlType fieldType(List<Expr> arguments) {
    return field(arguments).type();
  }

  /** The binder makes the calls that name their fields, so any other lacks the names. */
  private static SqlType refuseUnnamed(List<Expr> arguments) {
    throw new QueryException(
        ErrorCode.INVALID_STATEMENT, "struct_pack needs a name for each field, as in {'a': 1}");
  }

  private static Vector pack(Batch fields, SqlType type) {
    return new StructVector((StructType) type, fields.rowCount(), fields.columns(), null);
  }

  private static StructType.Field field(List<Expr> arguments) {
    StructType struct = (StructType) arguments.get(0).type();
    Object key = constant(arguments, 1);
    long index =
        arguments.get(1).type().isInteger() && key instanceof Number position
            ? position.longValue() - 1
            : struct.indexOf(String.valueOf(key));
    if (index < 0 || index >= struct.fields().size()) {
      List<String> names = Items.map(struct.fields(), StructType.Field::name);
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_COLUMN, "field", String.valueOf(key), names, Span.NONE);
    }
    return struct.fields().get((int) index);
  }

  private static Expr withExactName(Call call) {
    Expr name = Literal.of(field(call.arguments()).name());
    return new Call(call.handle(), List.of(argument(call, 0), name), call.type());
  }

  private static Kernel extraction(Call call) {
    int index = ((StructType) argument(call, 0).type()).fields().indexOf(field(call.arguments()));
    return (arguments, type) -> {
      StructVector structs = (StructVector) arguments.column(0);
      return Kernels.nullWhere(structs.fields().get(index), structs::isNull);
    };
  }
}
