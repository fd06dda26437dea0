package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toBoolean;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.prepared;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENT;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENTS;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.expression.esql.TextForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.LikePattern;
import io.flatql.engine.expression.text.Substrings;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.Names;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.function.BuiltIn;
import java.util.Arrays;

/** Functions that look for one text in another. */
final class TextSearchFunctions extends FunctionGroup {
  private static final Signature TEST = Signature.of(VARCHAR, VARCHAR).returns(BOOLEAN);

  /** Comparing two texts takes the product of their lengths in steps. */
  private static final long MOST_EDIT_STEPS = 1_000_000_000;

  TextSearchFunctions() {
    super("Text search functions");
    like("like", "LIKE: % stands for any text, and _ for any character.", false)
        .inEsql(TextForms.LIKE)
        .alias("like_escape");
    like("ilike", "LIKE without regard to case.", true).alias("ilike_escape");
    declare("starts_with", "Whether the first text begins with the second.")
        .inEsql(TextForms.STARTS_WITH)
        .alias("prefix", "startswith")
        .add(TEST, strict(toBoolean(row -> holdsAt(row, 0))));
    declare("ends_with", "Whether the first text ends with the second.")
        .inEsql(TextForms.ENDS_WITH)
        .alias("suffix", "endswith")
        .add(TEST, strict(toBoolean(row -> holdsAt(row, row.size(0) - row.size(1)))));
    declare("contains", "Whether the first text holds the second, or the list the value.")
        .inEsql(TextForms.CONTAINS)
        .add(TEST, strict(toBoolean(row -> Substrings.indexOf(row.text(0), row.text(1), 0) >= 0)))
        .add(
            Signature.of(ELEMENTS, ELEMENT).returns(BOOLEAN),
            expansion(
                (functions, call) -> functions.scalar(BuiltIn.LIST_CONTAINS, call.arguments())));
    declare("instr", "The position of the second text in the first, from 1, or 0 if it is absent.")
        .inEsql(TextForms.POSITION)
        .alias("strpos", "position")
        .add(
            Signature.of(VARCHAR, VARCHAR).returns(BIGINT),
            strict(toLong(row -> position(row.text(0), row.text(1)))));
    declare("levenshtein", "How many bytes must be added, removed or changed to match the texts.")
        .alias("editdist3", "editdistance")
        .add(
            Signature.of(VARCHAR, VARCHAR).returns(BIGINT),
            strict(toLong(TextSearchFunctions::levenshtein)));
  }

  private Declaration<Implementation> like(String name, String help, boolean ignoreCase) {
    Implementation matching =
        prepared(
            call -> {
              PreparedArgument<LikePattern> pattern =
                  new PreparedArgument<>(
                      call, row -> new LikePattern(row.text(1), row.text(2, ""), ignoreCase), 1, 2);
              return toBoolean(row -> pattern.get(row).matches(row.text(0)));
            });
    return declare(name, help)
        .add(TEST, matching)
        .add(Signature.of(VARCHAR, VARCHAR, VARCHAR).returns(BOOLEAN), matching);
  }

  private static boolean holdsAt(ArgumentRow row, int offset) {
    int size = row.size(1);
    int from = row.start(0) + offset;
    return size <= row.size(0)
        && Arrays.equals(
            bytes(row, 0), from, from + size, bytes(row, 1), row.start(1), row.start(1) + size);
  }

  private static long position(String text, String part) {
    int index = Substrings.indexOf(text, part, 0);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1L;
  }

  private static long levenshtein(ArgumentRow row) {
    if ((long) row.size(0) * row.size(1) > MOST_EDIT_STEPS) {
      throw new QueryException(
          ErrorCode.LIMIT_EXCEEDED,
          "levenshtein compares texts whose lengths multiply to at most " + MOST_EDIT_STEPS);
    }
    return Names.editDistance(widened(row, 0), widened(row, 1), row.limits()::willWork);
  }

  private static int[] widened(ArgumentRow row, int argument) {
    byte[] bytes = bytes(row, argument);
    int start = row.start(argument);
    int[] widened = new int[row.size(argument)];
    Arrays.setAll(widened, i -> bytes[start + i]);
    return widened;
  }

  private static byte[] bytes(ArgumentRow row, int argument) {
    return ((TextVector) row.vector(argument)).bytes();
  }
}
