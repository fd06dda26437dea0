package io.flatql.engine.operator.window;

import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.DOUBLE;

import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Overload;
import io.flatql.engine.expression.signature.OverloadTraits;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.AggregateCall;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Declares the functions that are only called with OVER. */
public final class WindowFunctions {
  private static final Map<String, Declaration<Kind>> DECLARATIONS = new LinkedHashMap<>();

  /** What a function does. */
  enum Kind implements OverloadTraits {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FROM_FRAME_START,
    FROM_FRAME_END
  }

  static {
    Signature number = Signature.none().returns(BIGINT);
    Signature share = Signature.none().returns(DOUBLE);
    Signature value = Signature.of(ANY).returnsTypeOf(0);
    Signature counted = Signature.of(ANY).and(BIGINT).returnsTypeOf(0);
    Signature withDefault =
        Signature.of(ANY).and(BIGINT).and(ANY).returns("ANY", WindowFunctions::shiftedType);
    declare("row_number", "The row's number in its partition, from 1.")
        .add(number, Kind.ROW_NUMBER);
    declare("rank", "The number of the row's first peer: a rank with gaps.").add(number, Kind.RANK);
    declare("dense_rank", "The number of the row's group of peers: a rank without gaps.")
        .alias("rank_dense")
        .add(number, Kind.DENSE_RANK);
    declare("percent_rank", "(rank - 1) / (rows in the partition - 1).")
        .add(share, Kind.PERCENT_RANK);
    declare("cume_dist", "The share of the partition up to the row's last peer.")
        .add(share, Kind.CUME_DIST);
    declare("ntile", "The row's bucket, from 1, when the partition is cut into n even buckets.")
        .add(Signature.of(BIGINT).returns(BIGINT), Kind.NTILE);
    declare("lag", "The value one row, or n rows, earlier; else the default, or NULL.")
        .with(Trait.CAN_IGNORE_NULLS)
        .add(value, Kind.LAG)
        .add(counted, Kind.LAG)
        .add(withDefault, Kind.LAG);
    declare("lead", "The value one row, or n rows, later; else the default, or NULL.")
        .with(Trait.CAN_IGNORE_NULLS)
        .add(value, Kind.LEAD)
        .add(counted, Kind.LEAD)
        .add(withDefault, Kind.LEAD);
    declare("first_value", "The value in the frame's first row.")
        .with(Trait.CAN_IGNORE_NULLS)
        .add(value, Kind.FROM_FRAME_START);
    declare("last_value", "The value in the frame's last row.")
        .with(Trait.CAN_IGNORE_NULLS)
        .add(value, Kind.FROM_FRAME_END);
    declare("nth_value", "The value in the frame's nth row, from 1.")
        .with(Trait.CAN_IGNORE_NULLS)
        .add(counted, Kind.FROM_FRAME_START);
  }

  private WindowFunctions() {}

  public static List<Declaration<?>> declarations() {
    return List.copyOf(DECLARATIONS.values());
  }

  /**
   * What a call does, or null if it is of an aggregate other than {@code first} and {@code last}.
   */
  static @Nullable Kind kind(AggregateCall call) {
    if (call.is(BuiltIn.ROW_IDENTITY)) {
      return Kind.ROW_NUMBER;
    }
    Kind declared = Overload.implementationOf(call.handle(), Kind.class);
    if (declared != null) {
      return declared;
    }
    if (call.distinct() || !call.filter().equals(Literal.TRUE)) {
      return null;
    }
    return switch (call.handle().builtIn()) {
      case FIRST -> Kind.FROM_FRAME_START;
      case LAST -> Kind.FROM_FRAME_END;
      default -> null;
    };
  }

  private static Declaration<Kind> declare(String name, String help) {
    return DECLARATIONS.computeIfAbsent(
        name, key -> new Declaration<>(FunctionDefinition.Kind.WINDOW, key, help));
  }

  /** The type of the value, to which the default must cast. */
  private static SqlType shiftedType(List<Expr> arguments) {
    SqlType type = arguments.get(0).type();
    return type == ScalarType.NULL
        ? arguments.get(2).type()
        : Coercions.explicitCast(arguments.get(2), type, false).type();
  }
}
