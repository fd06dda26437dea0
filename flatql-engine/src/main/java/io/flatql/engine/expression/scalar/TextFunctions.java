package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.checked;
import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENTS;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.TextVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.esql.TextForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.Characters;
import io.flatql.engine.expression.text.Substrings;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Functions that measure, cut, join and change texts. Positions and lengths count code points. */
final class TextFunctions extends FunctionGroup {
  private static final byte[] NO_BYTES = {};
  private static final Signature TEXT_TO_TEXT = Signature.of(VARCHAR).returns(VARCHAR);

  TextFunctions() {
    super("Text functions");
    declareMeasures();
    declareJoins();
    declareCuts();
    declareChanges();
  }

  private void declareMeasures() {
    declare("length", "The number of characters in a text, or of elements in a list.")
        .inEsql(TextForms.LENGTH)
        .alias("len", "char_length", "character_length")
        .add(Signature.of(VARCHAR).returns(BIGINT), strict(TextFunctions::lengths))
        .add(Signature.of(ANY_LIST).returns(BIGINT), strict(toLong(row -> row.size(0))));
    declare("strlen", "The number of bytes in a text, as UTF-8.")
        .inEsql(TextForms.BYTES)
        .alias("octet_length")
        .add(Signature.of(ScalarType.BLOB).returns(BIGINT), strict(toLong(row -> row.size(0))))
        .add(Signature.of(VARCHAR).returns(BIGINT), strict(toLong(row -> row.size(0))));
  }

  private void declareJoins() {
    declare("||", "Joins two texts or two lists. It is NULL if either is.")
        .inEsql(EsqlForm.named("CONCAT"))
        .add(
            Signature.of(VARCHAR, VARCHAR).returns(VARCHAR),
            strict(writing(TextFunctions::concatenate)))
        .add(
            Signature.of(ELEMENTS, ELEMENTS).returnsTypeOf(0),
            strict(ListFunctions.concatenation()))
        .add(Signature.of(ANY, ANY).returns(VARCHAR), expansion(TextFunctions::withTexts));
    declare("concat", "Joins the arguments as texts, or as lists, and skips those that are NULL.")
        .inEsql(TextForms.CONCAT)
        .add(
            Signature.of(VARCHAR).repeated().returns(VARCHAR),
            seeingNulls(writing(TextFunctions::concatenate)))
        .add(
            Signature.of(ELEMENTS).repeated().returnsTypeOf(0),
            seeingNulls(ListFunctions.concatenation()))
        .add(Signature.of(ANY).repeated().returns(VARCHAR), expansion(TextFunctions::withTexts));
    declare(
            "concat_ws",
            "Joins the later arguments that are not NULL, with the first between them.")
        .add(
            Signature.of(VARCHAR, VARCHAR).repeated().returns(VARCHAR),
            seeingNulls(toValue(row -> row.isNull(0) ? null : join(row))))
        .add(
            Signature.of(VARCHAR).and(ANY).repeated().returns(VARCHAR),
            expansion(TextFunctions::withTexts));
    declare("repeat", "Repeats a text or a list so many times.")
        .add(Signature.of(VARCHAR, BIGINT).returns(VARCHAR), strict(toValue(TextFunctions::repeat)))
        .add(
            Signature.of(ANY_LIST).and(BIGINT).returnsTypeOf(0),
            strict(ListFunctions.repetition()));
    pad("lpad", "Pads on the left to a length, with spaces or a given text, or cuts to it.", true);
    pad(
        "rpad",
        "Pads on the right to a length, with spaces or a given text, or cuts to it.",
        false);
  }

  private void declareCuts() {
    Implementation substring =
        cut((row, size) -> Slice.from(row.integer(1), row.integer(2, Long.MAX_VALUE), size));
    declare("substring", "The characters from a position on: all of them, or so many.")
        .inEsql(TextForms.SUBSTRING)
        .alias("substr")
        .add(Signature.of(VARCHAR, BIGINT).returns(VARCHAR), substring)
        .add(Signature.of(VARCHAR, BIGINT, BIGINT).returns(VARCHAR), substring);
    declare("left", "The first so many characters or, if negative, all but that many last ones.")
        .inEsql(TextForms.LEFT)
        .add(
            Signature.of(VARCHAR, BIGINT).returns(VARCHAR),
            cut((row, size) -> new Slice(0, kept(row.integer(1), size))));
    declare("right", "The last so many characters or, if negative, all but that many first ones.")
        .inEsql(TextForms.RIGHT)
        .add(
            Signature.of(VARCHAR, BIGINT).returns(VARCHAR),
            cut((row, size) -> new Slice(size - kept(row.integer(1), size), size)));
    trim("trim", "Removes spaces, or the given characters, from both ends.", true, true)
        .alias("btrim");
    trim("ltrim", "Removes spaces, or the given characters, from the start.", true, false);
    trim("rtrim", "Removes spaces, or the given characters, from the end.", false, true);
    declare("string_split", "Splits a text at a separator or, if that is empty, into characters.")
        .alias("split", "str_split", "string_to_array")
        .add(
            Signature.of(VARCHAR, VARCHAR).returns(TEXTS),
            seeingNulls(toValue(row -> row.isNull(0) ? null : split(row))));
    declare("split_part", "The part at a position, or an empty text, when split at a separator.")
        .add(
            Signature.of(VARCHAR, VARCHAR, BIGINT).returns(VARCHAR),
            strict(toValue(TextFunctions::splitPart)));
  }

  private void declareChanges() {
    declare("lower", "Converts to lower case.")
        .inEsql(TextForms.LOWER)
        .alias("lcase")
        .add(TEXT_TO_TEXT, strict(changeCase('A', Characters::lower)));
    declare("upper", "Converts to upper case.")
        .alias("ucase")
        .add(TEXT_TO_TEXT, strict(changeCase('a', Characters::upper)));
    declare("reverse", "Reverses a text, and keeps accents and emoji whole.")
        .add(TEXT_TO_TEXT, strict(toValue(row -> Characters.reverse(row.text(0)))));
    Signature threeTexts = Signature.of(VARCHAR, VARCHAR, VARCHAR).returns(VARCHAR);
    declare("replace", "Replaces each occurrence of the second text with the third.")
        .inEsql(TextForms.REPLACE)
        .alias("replaceall")
        .add(threeTexts, strict(toValue(TextFunctions::replace)));
    declare("translate", "Replaces each character of the second text with its match in the third.")
        .add(
            threeTexts,
            strict(toValue(row -> Characters.translate(row.text(0), row.text(1), row.text(2)))));
  }

  /** A function that gives a part of its first argument, knowing that text's length. */
  static Implementation cut(BiFunction<ArgumentRow, Integer, Slice> part) {
    return strict(
        toValue(
            row -> {
              String text = row.text(0);
              return part.apply(row, Slice.sizeOf(text)).of(text);
            }));
  }

  /**
   * Flips the case of the 26 letters from the given one in place, unless some text is not ASCII.
   */
  private static Kernel changeCase(char firstLetter, UnaryOperator<String> anyText) {
    return (arguments, type) -> {
      TextVector texts = (TextVector) arguments.column(0);
      byte[] bytes = Arrays.copyOf(texts.bytes(), texts.offsets()[texts.length()]);
      for (int i = 0; i < bytes.length; i++) {
        if (bytes[i] < 0) {
          return toValue(row -> anyText.apply(row.text(0))).apply(arguments, type);
        }
        bytes[i] ^= (byte) ((char) (bytes[i] - firstLetter) < 26 ? 'a' - 'A' : 0);
      }
      return new TextVector(ScalarType.VARCHAR, texts.length(), texts.offsets(), bytes, null);
    };
  }

  private void pad(String name, String help, boolean onLeft) {
    Implementation padding = strict(toValue(row -> pad(row, onLeft)));
    declare(name, help)
        .add(Signature.of(VARCHAR, BIGINT).returns(VARCHAR), padding)
        .add(Signature.of(VARCHAR, BIGINT, VARCHAR).returns(VARCHAR), padding);
  }

  private static String pad(ArgumentRow row, boolean onLeft) {
    String text = row.text(0);
    long missing = Math.max(0, row.integer(1)) - Slice.sizeOf(text);
    if (missing <= 0) {
      return new Slice(0, (int) Math.max(0, row.integer(1))).of(text);
    }
    String filler = row.text(2, " ");
    int size = Slice.sizeOf(filler);
    if (size == 0) {
      throw invalid("Cannot pad with an empty text");
    }
    row.willProduce((double) missing * filler.length() / size);
    String padding =
        filler.repeat((int) missing / size) + new Slice(0, (int) missing % size).of(filler);
    return onLeft ? padding + text : text + padding;
  }

  private Declaration<Implementation> trim(String name, String help, boolean start, boolean end) {
    IntPredicate space = character -> Character.getType(character) == Character.SPACE_SEPARATOR;
    return declare(name, help)
        .add(TEXT_TO_TEXT, strict(toValue(row -> Characters.trim(row.text(0), space, start, end))))
        .add(
            Signature.of(VARCHAR, VARCHAR).returns(VARCHAR),
            strict(
                toValue(
                    row -> {
                      String unwanted = row.text(1);
                      return Characters.trim(
                          row.text(0),
                          character -> Substrings.indexOf(unwanted, character) >= 0,
                          start,
                          end);
                    })));
  }

  private static Expr withTexts(Functions functions, Call call) {
    if (!call.is(BuiltIn.CONCAT_WS)
        && call.arguments().stream().anyMatch(argument -> argument.type() instanceof ListType)) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH,
          "Cannot concatenate %s; CAST the lists to VARCHAR, or use list_append"
              .formatted(Items.join(Items.map(call.arguments(), Expr::type), " and ")));
    }
    return functions.scalar(
        call.handle().name(),
        Items.map(call.arguments(), argument -> Coercions.cast(argument, VARCHAR)));
  }

  private static Vector lengths(Batch arguments, SqlType type) {
    TextVector texts = (TextVector) arguments.column(0);
    long[] lengths = new long[texts.length()];
    int[] offsets = texts.offsets();
    boolean isAscii = texts.isAscii();
    for (int row = 0; row < lengths.length; row++) {
      lengths[row] = isAscii ? offsets[row + 1] - offsets[row] : texts.codePointCount(row);
    }
    return checked(type, lengths);
  }

  private static void concatenate(ArgumentRow row, VectorBuilder results) {
    TextVector.Builder texts = (TextVector.Builder) results;
    texts.append(NO_BYTES, 0, 0);
    for (int i = 0; i < row.argumentCount(); i++) {
      if (!row.isNull(i)) {
        row.willProduce(row.size(i));
        texts.extend((TextVector) row.vector(i), row.index());
      }
    }
  }

  private static String join(ArgumentRow row) {
    String separator = row.text(0);
    StringJoiner joined = new StringJoiner(separator);
    for (int i = 1; i < row.argumentCount(); i++) {
      if (!row.isNull(i)) {
        row.willProduce((double) row.size(i) + separator.length());
        joined.add(row.text(i));
      }
    }
    return joined.toString();
  }

  private static String repeat(ArgumentRow row) {
    long times = row.size(0) == 0 ? 0 : Math.max(0, row.integer(1));
    row.willProduce((double) times * row.size(0));
    return row.text(0).repeat((int) times);
  }

  private static int kept(long count, int size) {
    return (int) (count < 0 ? Math.max(0, size + count) : Math.min(count, size));
  }

  private static List<String> split(ArgumentRow row) {
    String text = row.text(0);
    if (row.isNull(1)) {
      return List.of(text);
    }
    String separator = row.text(1);
    row.limits().willBox(separator.isEmpty() ? text.length() : occurrences(text, separator));
    return Characters.split(text, separator);
  }

  private static int occurrences(String text, String part) {
    int count = 0;
    for (int at = Substrings.indexOf(text, part, 0);
        at >= 0;
        at = Substrings.indexOf(text, part, at + part.length())) {
      count++;
    }
    return count;
  }

  private static String splitPart(ArgumentRow row) {
    List<String> parts = split(row);
    int index = Slice.index(row.integer(2), parts.size());
    return index < 0 ? "" : parts.get(index);
  }

  private static String replace(ArgumentRow row) {
    if (row.size(1) == 0) {
      return row.text(0);
    }
    String text = row.text(0);
    String sought = row.text(1);
    row.willProduce((double) occurrences(text, sought) * row.size(2));
    return Substrings.replace(text, sought, row.text(2));
  }
}
