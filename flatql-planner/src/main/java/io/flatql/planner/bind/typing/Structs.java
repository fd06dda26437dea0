package io.flatql.planner.bind.typing;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Builds structs and takes them apart. */
public final class Structs {
  private Structs() {}

  static StructType type(List<String> names, List<SqlType> types) {
    if (names.stream().distinct().count() < names.size()) {
      throw BindErrors.invalid("The fields of a STRUCT need different names", Span.NONE);
    }
    return new StructType(
        IntStream.range(0, names.size())
            .mapToObj(i -> new StructType.Field(names.get(i), types.get(i)))
            .toList());
  }

  public static Expr pack(List<String> names, List<Expr> values, BindContext binding) {
    return binding.functions.struct(type(names, Items.map(values, Expr::type)), values);
  }

  /** The fields of a value, of which there are none unless it is a struct. */
  public static List<ScopeColumn> fields(Expr value, BindContext binding) {
    if (!(value.type() instanceof StructType struct)) {
      return List.of();
    }
    return Items.map(
        struct.fields(),
        field ->
            new ScopeColumn(
                field.name(),
                () -> binding.call(BuiltIn.STRUCT_EXTRACT, value, Literal.of(field.name()))));
  }

  public static Optional<ScopeColumn> field(Expr value, String name, BindContext binding) {
    List<ScopeColumn> fields = fields(value, binding);
    int index = Identifiers.indexOf(Items.map(fields, ScopeColumn::name), name);
    return index < 0 ? Optional.empty() : Optional.of(fields.get(index));
  }

  public static QueryException noSuchField(Expr value, String name) {
    if (value.type() instanceof StructType struct) {
      List<String> known = Items.map(struct.fields(), StructType.Field::name);
      return QueryException.unknown(ErrorCode.UNKNOWN_COLUMN, "field", name, known, Span.NONE);
    }
    if (value.type() instanceof ListType) {
      return new QueryException(
          ErrorCode.UNKNOWN_COLUMN,
          "%s is a LIST and has no field \"%s\". Use UNNEST to reach its elements, as in CROSS JOIN UNNEST(%1$s) AS t(item), and then item.%2$s"
              .formatted(value, name));
    }
    return new QueryException(
        ErrorCode.UNKNOWN_COLUMN,
        value + " is of type " + value.type() + " and has no field \"" + name + "\"");
  }
}
