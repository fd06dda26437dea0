package io.flatql.planner.bind;

import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.StructType;

/** Makes a mapped column a LIST when a statement uses it as one. */
final class Lists {
  private Lists() {}

  static boolean isListArgument(String function, int position) {
    return switch (function) {
      case "list_value", "list_pack" -> false;
      case "list_concat", "list_cat", "list_has_all", "list_has_any", "list_intersect" -> true;
      case "list_prepend" -> position == 1;
      case "array_contains", "array_length", "array_to_string" -> position == 0;
      default -> function.startsWith("list_") && position == 0;
    };
  }

  /**
   * The value, to be used as a list.
   *
   * @throws ReplanException if it is a scalar column that the table will offer as a list
   */
  private static Expr require(Expr value, Binding binding) {
    if (value.type() instanceof ListType) {
      return value;
    }
    binding
        .lineage
        .of(value)
        .ifPresent(origin -> origin.source().table().requireList(origin.column()));
    return binding.lineage.memberOf(value).isPresent() ? listOfOne(value, binding) : value;
  }

  /** As {@link #require}, but a text column under list_slice could mean either, and is refused. */
  static Expr argument(String function, Expr value, Binding binding) {
    if (function.equals("list_slice")
        && value.type() == ScalarType.VARCHAR
        && binding.lineage.of(value).filter(Lists::isMapped).isPresent()) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "list_slice could cut "
              + value
              + " as text or as a list of one. Use substring for text, or declare the column a list");
    }
    return require(value, binding);
  }

  /** A symbol for the elements of a list that is unnested. */
  static Symbol element(Expr list, Lineage lineage) {
    if (!(list.type() instanceof ListType type)) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH, "UNNEST needs a LIST, and " + list + " is " + list.type());
    }
    Symbol element = new Symbol("unnest(" + list + ")", type.element());
    if (type.element() instanceof StructType) {
      lineage.addObjects(list, element);
    }
    return element;
  }

  /** A bare NULL as a list; any other value as {@link #require} gives it. */
  static Expr toUnnest(Expr value, Binding binding) {
    return value.type() == ScalarType.NULL
        ? Literal.nullOf(new ListType(ScalarType.NULL))
        : require(value, binding);
  }

  private static boolean isMapped(Lineage.Origin origin) {
    return !origin.source().table().storage(origin.column()).mapping().isEmpty();
  }

  private static Expr listOfOne(Expr value, Binding binding) {
    Expr list = binding.call("list_value", value);
    return Case.of(new IsNull(value), Literal.nullOf(list.type()), list);
  }
}
