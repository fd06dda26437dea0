package io.flatql.planner.bind.typing;

import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.Collection;
import java.util.List;

/** Makes a mapped column a LIST when a statement uses it as one. */
public final class ListArguments {
  private ListArguments() {}

  /**
   * The value, to be used as a list.
   *
   * @throws ReplanException if it is a scalar column that the table will offer as a list
   */
  private static Expr require(Expr value, BindContext binding) {
    if (value.type() instanceof ListType) {
      return value;
    }
    binding
        .lineage
        .of(value)
        .ifPresent(origin -> origin.source().table().requireList(origin.column()));
    return binding.lineage.memberOf(value).isPresent() ? listOfOne(value, binding) : value;
  }

  /** The value as this argument of the function. A text column under list_slice is refused. */
  public static Expr argument(
      FunctionDefinition function, int position, Expr value, BindContext binding) {
    if (function.builtIn() == BuiltIn.LIST_SLICE
        && position == 0
        && value.type() == ScalarType.VARCHAR
        && binding.lineage.of(value).filter(ListArguments::isMapped).isPresent()) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "list_slice could cut "
              + value
              + " as text or as a list of one. Use substring for text, or declare the column a list");
    }
    SqlType scalar = value.type() instanceof ListType list ? list.element() : value.type();
    return switch (function.listUse(position, scalar)) {
      case NONE -> value;
      case LIST -> require(value, binding);
      case SCALAR_OR_LIST -> withoutHistory(value, binding.lineage);
    };
  }

  /** Keeps a value from being a list only because an earlier statement met an array. */
  private static Expr withoutHistory(Expr value, Lineage lineage) {
    if (value.type() instanceof ListType) {
      Exprs.symbols(value).stream()
          .filter(
              symbol -> symbol.type() instanceof ListType || symbol.type() instanceof StructType)
          .flatMap(symbol -> lineage.possibleOrigins(symbol).stream())
          .forEach(origin -> origin.source().table().ignoreEarlierReads(origin.column()));
    }
    return value;
  }

  /**
   * The list to unnest in place of one that runs side by side with others. The leaves of an array
   * of objects have their gaps closed, so the table supplies them with the gaps kept.
   */
  public static Expr aligned(Expr list, Collection<Expr> sideBySide, Lineage lineage) {
    Lineage.Origin origin = lineage.of(list).orElse(null);
    if (origin == null) {
      return list;
    }
    TableSource source = origin.source();
    List<TableColumn> beside =
        sideBySide.stream()
            .flatMap(other -> lineage.of(other).stream())
            .filter(other -> other.source().equals(source))
            .map(Lineage.Origin::column)
            .toList();
    TableColumn aligned = source.table().aligned(origin.column(), beside);
    return aligned.equals(origin.column())
        ? list
        : source.column(aligned).map(Expr.class::cast).orElse(list);
  }

  /** A symbol for the elements of a list that is unnested. */
  public static Symbol element(Expr list, Lineage lineage) {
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
  public static Expr toUnnest(Expr value, BindContext binding) {
    return value.type() == ScalarType.NULL
        ? Literal.nullOf(new ListType(ScalarType.NULL))
        : require(value, binding);
  }

  private static boolean isMapped(Lineage.Origin origin) {
    return !origin.source().table().storage(origin.column()).mapping().isEmpty();
  }

  private static Expr listOfOne(Expr value, BindContext binding) {
    Expr list = binding.call(BuiltIn.LIST_VALUE, value);
    return Case.of(new IsNull(value), Literal.nullOf(list.type()), list);
  }
}
