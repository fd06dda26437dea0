package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toBoolean;
import static io.flatql.engine.expression.kernel.Kernels.toDouble;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.DOUBLE;

import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.Trait;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/** Roots, logarithms, trigonometry and the like. */
final class MathFunctions extends FunctionGroup {
  private static final double LN_2 = Math.log(2);

  MathFunctions() {
    super("Mathematical functions");
    declarePowers();
    declareTrigonometry();
    test("isnan", "Whether the number is NaN.", Double::isNaN);
    test("isinf", "Whether the number is infinite.", Double::isInfinite).alias("isinfinite");
    test("isfinite", "Whether the value is neither infinite nor NaN.", Double::isFinite)
        .add(Signature.of(ANY_TIMESTAMP).returns(BOOLEAN), strict(toBoolean(row -> true)));
    declare("random", "A number from 0 up to but without 1, drawn anew for each row.")
        .alias("rand")
        .with(Trait.VOLATILE)
        .add(
            Signature.none().returns(DOUBLE),
            strict(toDouble(row -> ThreadLocalRandom.current().nextDouble())));
    unary(
        "even",
        "Rounds away from zero to an even number.",
        value -> value < 0 ? 2 * Math.floor(value / 2) : 2 * Math.ceil(value / 2));
    declare("gcd", "The greatest common divisor.")
        .alias("greatest_common_divisor")
        .add(
            Signature.of(BIGINT, BIGINT).returns(BIGINT),
            strict(toLong(row -> gcd(row.integer(0), row.integer(1)))));
    declare("lcm", "The least common multiple.")
        .alias("least_common_multiple")
        .add(
            Signature.of(BIGINT, BIGINT).returns(BIGINT),
            strict(toLong(row -> lcm(row.integer(0), row.integer(1)))));
  }

  private void declarePowers() {
    rising(
            "sqrt",
            "The square root.",
            value -> Math.sqrt(require(!(value < 0), value, "take the square root of")))
        .inEsql(EsqlForm.named("SQRT"));
    rising("cbrt", "The cube root.", Math::cbrt);
    rising("exp", "Raises e to a power.", Math::exp).inEsql(EsqlForm.named("EXP"));
    rising("ln", "The natural logarithm.", value -> Math.log(positive(value)))
        .inEsql(EsqlForm.named("LOG"));
    rising("log2", "The logarithm to base 2.", MathFunctions::log2);
    rising("log10", "The logarithm to base 10.", MathFunctions::log10)
        .inEsql(EsqlForm.named("LOG10"));
    rising(
            "log",
            "The logarithm to base 10, or to the base that comes first.",
            MathFunctions::log10)
        .add(
            Signature.of(DOUBLE, DOUBLE).returns(DOUBLE),
            strict(toDouble(row -> log(row.real(0), row.real(1)))));
  }

  private void declareTrigonometry() {
    declare("pi", "The ratio of a circle's circumference to its diameter.")
        .add(
            Signature.none().returns(DOUBLE),
            expansion((functions, call) -> new Literal(Math.PI, DOUBLE)));
    rising("degrees", "Converts radians to degrees.", Math::toDegrees);
    rising("radians", "Converts degrees to radians.", Math::toRadians);
    unary("sin", "The sine.", angle -> Math.sin(finite(angle)));
    unary("cos", "The cosine.", angle -> Math.cos(finite(angle)));
    unary("tan", "The tangent.", angle -> Math.tan(finite(angle)));
    unary(
        "cot",
        "The cotangent.",
        angle -> 1 / Math.tan(require(angle != 0, finite(angle), "take the cotangent of")));
    unary("asin", "The inverse sine.", ratio -> Math.asin(withinOne(ratio)));
    unary("acos", "The inverse cosine.", ratio -> Math.acos(withinOne(ratio)));
    rising("atan", "The inverse tangent.", Math::atan);
    declare("atan2", "The angle of the point whose y comes first and whose x second.")
        .add(
            Signature.of(DOUBLE, DOUBLE).returns(DOUBLE),
            strict(toDouble(row -> Math.atan2(row.real(0), row.real(1)))));
    rising("sinh", "The hyperbolic sine.", Math::sinh);
    unary("cosh", "The hyperbolic cosine.", Math::cosh);
    rising("tanh", "The hyperbolic tangent.", Math::tanh);
    unary(
        "asinh",
        "The inverse hyperbolic sine.",
        value -> Math.copySign(asinh(Math.abs(value)), value));
    unary(
        "acosh",
        "The inverse hyperbolic cosine.",
        value -> value < 1 ? Double.NaN : asinh(Math.sqrt(value - 1) * Math.sqrt(value + 1)));
    unary(
        "atanh",
        "The inverse hyperbolic tangent.",
        ratio ->
            (Math.log1p(require(!(Math.abs(ratio) > 1), ratio, "take atanh of"))
                    - Math.log1p(-ratio))
                / 2);
  }

  private Declaration<Implementation> rising(
      String name, String help, DoubleUnaryOperator function) {
    return unary(name, help, function, OrderRule.FOLLOWS_FIRST);
  }

  private void unary(String name, String help, DoubleUnaryOperator function) {
    unary(name, help, function, OrderRule.NONE);
  }

  private Declaration<Implementation> unary(
      String name, String help, DoubleUnaryOperator function, OrderRule order) {
    return declare(name, help)
        .add(
            Signature.of(DOUBLE).returns(DOUBLE),
            strict(toDouble(row -> function.applyAsDouble(row.real(0)))).monotone(order));
  }

  private Declaration<Implementation> test(String name, String help, DoublePredicate test) {
    return declare(name, help)
        .add(
            Signature.of(DOUBLE).returns(BOOLEAN),
            strict(toBoolean(row -> test.test(row.real(0)))));
  }

  private static double log10(double value) {
    return Math.log10(positive(value));
  }

  /** Takes the binary exponent out first, so that powers of two are exact. */
  private static double log2(double value) {
    int exponent = positive(value) > 0.5 && value < 2 ? 0 : Math.getExponent(value);
    return exponent + Math.log(Math.scalb(value, -exponent)) / LN_2;
  }

  private static double log(double base, double value) {
    return log10(value) / log10(require(base != 1, base, "take a logarithm to base"));
  }

  /** The form for small values keeps their digits, and that for large ones cannot overflow. */
  private static double asinh(double value) {
    return value > 1e8
        ? Math.log(value) + LN_2
        : Math.log1p(value + value * value / (1 + Math.hypot(1, value)));
  }

  private static long gcd(long left, long right) {
    return right == 0 ? Math.absExact(left) : gcd(right, left % right);
  }

  private static long lcm(long left, long right) {
    return left == 0 ? 0 : Math.absExact(Math.multiplyExact(left / gcd(left, right), right));
  }

  private static double positive(double value) {
    return require(!(value <= 0), value, "take the logarithm of");
  }

  private static double finite(double angle) {
    return require(!Double.isInfinite(angle), angle, "measure an angle of");
  }

  private static double withinOne(double ratio) {
    return require(!(Math.abs(ratio) > 1), ratio, "find an angle whose sine or cosine is");
  }

  private static double require(boolean inDomain, double value, String action) {
    if (!inDomain) {
      throw invalid("Cannot " + action + " " + value + "; CASE can leave such values out");
    }
    return value;
  }
}
