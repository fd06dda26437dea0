package io.flatql.engine.expression;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Literal;
import java.util.Collections;

/** A constant. It is repeated once, and later batches share those arrays. */
final class LiteralNode implements Node {
  /** The bytes of a row that are no more than any column has. */
  private static final int FIXED_WIDTH = 32;

  private final Vector value;
  private Vector repeated;

  LiteralNode(Literal literal) {
    value = Vector.of(literal.type(), Collections.singletonList(literal.value()));
    repeated = value;
  }

  long byteSize() {
    return value.byteSize();
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    int count = rows.count();
    if (count > repeated.length()) {
      FunctionLimits.current()
          .willProduce((double) count * Math.max(0, value.byteSize() - FIXED_WIDTH));
      repeated = value.gather(new int[count], count);
    }
    long[] validity = repeated.validity();
    if (repeated instanceof LongVector longs) {
      return new LongVector(longs.type(), count, longs.values(), validity);
    }
    if (repeated instanceof DoubleVector reals) {
      return new DoubleVector(reals.type(), count, reals.values(), validity);
    }
    if (repeated instanceof TextVector text) {
      return new TextVector(text.type(), count, text.offsets(), text.bytes(), validity);
    }
    return repeated.slice(0, count);
  }
}
