package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.planner.type.ScalarType.DOUBLE;

import io.flatql.engine.data.vector.DoubleVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Exact measures between two lists of numbers of one length. */
final class VectorFunctions extends FunctionGroup {
  private static final SqlType DOUBLES = new ListType(DOUBLE);

  VectorFunctions() {
    super("Vector functions");
    measure(
        "cosine_similarity",
        "The cosine of the angle between two vectors.",
        true,
        VectorFunctions::cosine);
    measure("cosine_distance", "One minus the cosine similarity.", true, row -> 1 - cosine(row));
    measure("distance", "The Euclidean distance.", false, VectorFunctions::distance);
    measure(
            "inner_product",
            "The sum of the products of the elements.",
            false,
            row -> dot(row, 0, 1))
        .alias("list_dot_product", "array_dot_product");
    measure("negative_inner_product", "The inner product, negated.", false, row -> -dot(row, 0, 1))
        .alias("list_negative_dot_product", "array_negative_dot_product");
  }

  /** The cell of a dense_vector field is the text of a list, so either argument may be a text. */
  private enum Numbers implements Parameter {
    LIST;

    @Override
    public @Nullable SqlType accept(Expr argument) {
      return argument.type().isTextual() || Coercions.isImplicit(argument, DOUBLES)
          ? DOUBLES
          : null;
    }

    @Override
    public String toString() {
      return "DOUBLE[]";
    }
  }

  private Declaration<Implementation> measure(
      String name, String help, boolean needsElements, ToDoubleFunction<ArgumentRow> measure) {
    Kernel kernel =
        writing(
            (row, results) -> {
              check(row, "list_" + name);
              if (needsElements && row.size(0) == 0) {
                results.appendNull();
              } else {
                ((DoubleVector.Builder) results).append(measure.applyAsDouble(row));
              }
            });
    return declare("list_" + name, help)
        .alias("array_" + name)
        .add(Signature.of(Numbers.LIST, Numbers.LIST).returns(DOUBLE), strict(kernel));
  }

  private static void check(ArgumentRow row, String name) {
    if (row.size(0) != row.size(1)) {
      throw invalid(
          "%s takes lists of one length, and not of %d and %d"
              .formatted(name, row.size(0), row.size(1)));
    }
    for (int side = 0; side < 2; side++) {
      Vector elements = row.elements(side);
      int end = elements.validity() == null ? 0 : row.start(side) + row.size(side);
      for (int at = row.start(side); at < end; at++) {
        if (elements.isNull(at)) {
          throw invalid(name + " takes lists without a NULL");
        }
      }
    }
  }

  /** As in DuckDB, a vector of zeros is as unlike any other as can be. */
  private static double cosine(ArgumentRow row) {
    double cosine = dot(row, 0, 1) / Math.sqrt(dot(row, 0, 0) * dot(row, 1, 1));
    return Double.isNaN(cosine) ? -1 : Math.max(-1, Math.min(1, cosine));
  }

  private static double dot(ArgumentRow row, int first, int second) {
    double[] left = values(row, first);
    double[] right = values(row, second);
    double sum = 0;
    for (int i = row.start(first), j = row.start(second), end = i + row.size(first);
        i < end;
        i++, j++) {
      sum += left[i] * right[j];
    }
    return sum;
  }

  private static double distance(ArgumentRow row) {
    double[] left = values(row, 0);
    double[] right = values(row, 1);
    double sum = 0;
    for (int i = row.start(0), j = row.start(1), end = i + row.size(0); i < end; i++, j++) {
      sum += (left[i] - right[j]) * (left[i] - right[j]);
    }
    return Math.sqrt(sum);
  }

  private static double[] values(ArgumentRow row, int argument) {
    return ((DoubleVector) row.elements(argument)).values();
  }
}
