package io.flatql.engine.expression.kernel;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.time.Micros;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.WideVector;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A cursor over the arguments of a call. Arguments are numbered from 0. */
public final class ArgumentRow {
  private final Vector[] arguments;
  private final int count;
  private final SqlType resultType;
  private int index = -1;
  private @Nullable FunctionLimits limits;

  public ArgumentRow(Batch arguments, SqlType resultType) {
    this.arguments = arguments.columns().toArray(new Vector[0]);
    this.count = arguments.rowCount();
    this.resultType = resultType;
  }

  /** Moves to the next row, if there is one. */
  public boolean next() {
    return ++index < count;
  }

  public void moveTo(int row) {
    index = row;
  }

  public int index() {
    return index;
  }

  public int argumentCount() {
    return arguments.length;
  }

  public SqlType resultType() {
    return resultType;
  }

  public Vector vector(int argument) {
    return arguments[argument];
  }

  public SqlType type(int argument) {
    return arguments[argument].type();
  }

  public boolean isNull(int argument) {
    return arguments[argument].isNull(index);
  }

  public boolean hasNull() {
    for (Vector argument : arguments) {
      if (argument.isNull(index)) {
        return true;
      }
    }
    return false;
  }

  /** An argument that is held in a long. */
  public long integer(int argument) {
    return ((LongVector) arguments[argument]).values()[index];
  }

  /** An optional argument that is held in a long. */
  public long integer(int argument, long absent) {
    return argument < arguments.length ? integer(argument) : absent;
  }

  public double real(int argument) {
    return ((DoubleVector) arguments[argument]).values()[index];
  }

  public BigDecimal decimal(int argument) {
    return Decimals.get(arguments[argument], index);
  }

  public String text(int argument) {
    return ((TextVector) arguments[argument]).string(index);
  }

  /** An optional text argument. */
  public String text(int argument, String absent) {
    return argument < arguments.length ? text(argument) : absent;
  }

  /** A date or a timestamp of any kind, in microseconds. */
  public long micros(int argument) {
    return Micros.of(integer(argument), type(argument));
  }

  public IntervalValue interval(int argument) {
    return ((WideVector) arguments[argument]).interval(index);
  }

  /** The vector that holds a list's elements, from {@link #start} on. */
  public Vector elements(int argument) {
    return ((ListVector) arguments[argument]).elements();
  }

  /** Where a list's elements or a text's bytes begin. */
  public int start(int argument) {
    return arguments[argument] instanceof ListVector list
        ? list.start(index)
        : offsets(argument)[index];
  }

  /** The number of a list's elements or a text's bytes: 0 if it is NULL. */
  public int size(int argument) {
    if (arguments[argument] instanceof ListVector list) {
      return list.size(index);
    }
    return isNull(argument) ? 0 : offsets(argument)[index + 1] - start(argument);
  }

  /** Declares the size of a result before it is built, and refuses one that is too large. */
  public void willProduce(double bytes) {
    limits().willProduce(bytes);
  }

  /** The memory and the time that the call must keep within. */
  public FunctionLimits limits() {
    if (limits == null) {
      limits = FunctionLimits.current();
    }
    return limits;
  }

  private int[] offsets(int argument) {
    return ((TextVector) arguments[argument]).offsets();
  }
}
