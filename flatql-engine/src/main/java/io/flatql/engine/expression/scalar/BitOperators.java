package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.TINYINT;

import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.type.SqlType;
import java.util.function.ToLongFunction;

/** Operations on the bits of integers. */
final class BitOperators extends FunctionGroup {
  BitOperators() {
    super("Bit operators");
    binary("&", "Bitwise AND.", row -> row.integer(0) & row.integer(1)).alias("bitand");
    binary("|", "Bitwise OR.", row -> row.integer(0) | row.integer(1)).alias("bitor");
    binary("xor", "Bitwise exclusive OR.", row -> row.integer(0) ^ row.integer(1)).alias("bitxor");
    binary("<<", "Shifts left. Losing a bit is an error.", BitOperators::shiftLeft);
    binary(">>", "Shifts right, and keeps the sign.", BitOperators::shiftRight);
    Declaration<Implementation> not = declare("~", "Bitwise NOT.").alias("bitnot");
    Declaration<Implementation> count = declare("bit_count", "The number of bits that are set.");
    for (SqlType type : INTEGER_TYPES) {
      not.add(Signature.of(type).returns(type), strict(toLong(row -> ~row.integer(0))));
      count.add(
          Signature.of(type).returns(TINYINT),
          strict(toLong(row -> Long.bitCount(row.integer(0) << (Long.SIZE - bits(type))))));
    }
  }

  private Declaration<Implementation> binary(
      String name, String help, ToLongFunction<ArgumentRow> function) {
    Declaration<Implementation> operator = declare(name, help);
    addBinary(operator, INTEGER_TYPES, strict(toLong(function)));
    return operator;
  }

  private static long shiftLeft(ArgumentRow row) {
    long value = row.integer(0);
    long distance = row.integer(1);
    if (value < 0 || distance < 0) {
      throw invalid("Cannot shift " + value + " left by " + distance + ": neither may be negative");
    }
    if (value != 0 && distance >= Long.numberOfLeadingZeros(value)) {
      throw new ArithmeticException();
    }
    return value << distance;
  }

  private static long shiftRight(ArgumentRow row) {
    long distance = row.integer(1);
    return distance < 0 || distance >= bits(row.resultType()) ? 0 : row.integer(0) >> distance;
  }

  private static int bits(SqlType type) {
    return Byte.SIZE << INTEGER_TYPES.indexOf(type);
  }
}
