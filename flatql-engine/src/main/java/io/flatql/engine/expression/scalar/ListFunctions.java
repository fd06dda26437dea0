package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toLong;
import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.kernel.Kernels.writing;
import static io.flatql.engine.expression.scalar.Implementation.expansion;
import static io.flatql.engine.expression.scalar.Implementation.prepared;
import static io.flatql.engine.expression.scalar.Implementation.seeingNulls;
import static io.flatql.engine.expression.scalar.Implementation.strict;
import static io.flatql.engine.expression.signature.TypeFamily.ANY;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_LIST;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_STRUCT;
import static io.flatql.engine.expression.signature.TypeFamily.ANY_TIMESTAMP;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENT;
import static io.flatql.engine.expression.signature.TypeFamily.ELEMENTS;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.INTERVAL;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;

import io.flatql.engine.data.context.FunctionLimits;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.ListVector;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.cast.ValueText;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Parameter;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Functions that build and rearrange lists. */
final class ListFunctions extends FunctionGroup {
  private static final Signature SAME_LIST = Signature.of(ANY_LIST).returnsTypeOf(0);

  ListFunctions() {
    super("List functions");
    declareConstructors();
    declareParts();
    declareArrangements();
  }

  /** A kernel whose function appends the elements of one list. */
  static Kernel toList(BiConsumer<ArgumentRow, VectorBuilder> function) {
    return writing(
        (row, results) -> {
          ListVector.Builder lists = (ListVector.Builder) results;
          function.accept(row, lists.elements());
          lists.endRow();
        });
  }

  static Kernel concatenation() {
    return toList(
        (row, elements) -> {
          for (int i = 0; i < row.argumentCount(); i++) {
            row.willProduce((double) row.elements(i).byteSize(row.start(i), row.size(i)));
            elements.appendRange(row.elements(i), row.start(i), row.size(i));
          }
        });
  }

  static Kernel repetition() {
    return toList(
        (row, elements) -> {
          long times = row.size(0) == 0 ? 0 : Math.max(0, row.integer(1));
          row.willProduce((double) times * row.elements(0).byteSize(row.start(0), row.size(0)));
          for (long i = 0; i < times; i++) {
            elements.appendRange(row.elements(0), row.start(0), row.size(0));
          }
        });
  }

  private void declareConstructors() {
    Implementation listing = seeingNulls(ListFunctions::listsOfArguments);
    declare("list_value", "A list of the arguments, as [a, b] is.")
        .alias("list_pack", "array_construct")
        .add(Signature.none().returns(new ListType(ScalarType.NULL)), listing)
        .add(
            Signature.of(ELEMENT)
                .repeated()
                .returns("T[]", arguments -> new ListType(arguments.get(0).type())),
            listing);
    series("range", "The values from a start, or 0, up to but without a stop, by a step.");
    series("generate_series", "The values from a start, or 0, up to and with a stop, by a step.");
    declare("list_concat", "Joins lists, and skips those that are NULL.")
        .alias("list_cat", "array_concat", "array_cat", "arrayconcat")
        .add(
            Signature.of(ELEMENTS).repeated().returnsTypeOf(0),
            seeingNulls(concatenation()).rewritten(ListFunctions::nullIfNoList));
    declare("list_append", "Adds an element at the end.")
        .alias("array_append", "array_push_back")
        .add(Signature.of(ELEMENTS, ELEMENT).returnsTypeOf(0), concatenatingElement(1));
    declare("list_prepend", "Adds an element at the start.")
        .alias("array_prepend")
        .add(Signature.of(ELEMENT, ELEMENTS).returnsTypeOf(1), concatenatingElement(0));
  }

  /** Lays the columns end to end, and picks each row's values from them in turn. */
  private static Vector listsOfArguments(Batch arguments, SqlType type) {
    int rows = arguments.rowCount();
    int width = arguments.columns().size();
    FunctionLimits.current()
        .willProduce((double) arguments.columns().stream().mapToLong(Vector::byteSize).sum());
    int[] offsets = new int[rows + 1];
    int[] picks = new int[Math.multiplyExact(rows, width)];
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] = (row + 1) * width;
      for (int column = 0; column < width; column++) {
        picks[row * width + column] = column * rows + row;
      }
    }
    Vector all = Vector.concat(((ListType) type).element(), arguments.columns());
    return new ListVector(rows, offsets, all.gather(picks, picks.length), null);
  }

  private void declareParts() {
    Implementation size =
        expansion(
            (functions, call) -> functions.scalar(BuiltIn.LENGTH, call.arguments().subList(0, 1)));
    declare("array_length", "The number of elements. The dimension, if given, must be 1.")
        .alias("array_size", "cardinality")
        .add(Signature.of(ANY_LIST).returns(BIGINT), size)
        .add(
            Signature.of(ANY_LIST).and(BIGINT).returns(BIGINT),
            strict(toLong(ListFunctions::sizeOfDimension)));
    addExtractions(
        declare("list_extract", "The element at a position, from 1 or back from -1.")
            .alias("list_element", "array_extract", "arrayelement")
            .preferringList());
    addExtractions(
        declare(
            "[]", "x[n] is an element of a list, a character of a text or a field of a struct."));
    addSlices(
        declare("list_slice", "The part between two positions, both included.")
            .alias("array_slice"));
    addSlices(
        declare(
            "[:]", "x[a:b] is the part of a list or a text between two positions, both included."));
  }

  private static void addExtractions(Declaration<Implementation> function) {
    function
        .add(
            Signature.of(ELEMENTS)
                .and(BIGINT)
                .returns("T", arguments -> elementOf(arguments.get(0).type())),
            seeingNulls(ListFunctions::extract))
        .add(
            Signature.of(VARCHAR, BIGINT).returns(VARCHAR),
            TextFunctions.cut((row, length) -> Slice.from(row.integer(1), 1, length)))
        .add(
            Signature.of(ANY_STRUCT, Parameter.constant(ANY))
                .returns("ANY", StructFunctions::fieldType),
            expansion(
                (functions, call) -> functions.scalar(BuiltIn.STRUCT_EXTRACT, call.arguments())));
  }

  private static void addSlices(Declaration<Implementation> function) {
    Implementation slice = strict(toList(ListFunctions::slice));
    function
        .add(Signature.of(ANY_LIST).and(BIGINT, BIGINT).returnsTypeOf(0), slice)
        .add(Signature.of(ANY_LIST).and(BIGINT, BIGINT, BIGINT).returnsTypeOf(0), slice)
        .add(
            Signature.of(VARCHAR, BIGINT, BIGINT).returns(VARCHAR),
            TextFunctions.cut(
                (row, length) -> Slice.between(row.integer(1), row.integer(2), length)));
  }

  private void declareArrangements() {
    declare("flatten", "Joins the lists of a list of lists, and skips those that are NULL.")
        .alias("array_flatten")
        .add(
            Signature.of(ANY_LIST).returns("LIST", ListFunctions::flattenedType),
            strict(toList(ListFunctions::flatten)));
    declare("list_reverse", "The elements in reverse order.")
        .alias("array_reverse", "arrayreverse")
        .add(
            SAME_LIST,
            strict(toList((row, elements) -> step(row, new Slice(0, row.size(0)), -1, elements))));
    Implementation sort = strict(toList(ListFunctions::sort));
    declare("list_sort", "Sorts, optionally 'DESC', and then optionally with 'NULLS FIRST'.")
        .alias("array_sort", "arraysort")
        .add(SAME_LIST, sort)
        .add(Signature.of(ANY_LIST).and(VARCHAR).returnsTypeOf(0), sort)
        .add(Signature.of(ANY_LIST).and(VARCHAR, VARCHAR).returnsTypeOf(0), sort);
    declare(
            "array_to_string",
            "Joins the elements that are not NULL, with a separator or else a comma.")
        .alias("arraystringconcat")
        .add(
            Signature.of(ANY_LIST).and(VARCHAR).returns(VARCHAR),
            seeingNulls(toValue(row -> row.isNull(0) ? null : joined(row))));
  }

  private void series(String name, String help) {
    Implementation values =
        prepared(
            call ->
                toList(
                    (row, elements) -> {
                      Series series = Series.of(call.handle(), row);
                      row.willProduce(series.estimatedSize() * Long.BYTES);
                      series.read(Integer.MAX_VALUE, (LongVector.Builder) elements);
                    }));
    SqlType numbers = new ListType(BIGINT);
    declare(name, help)
        .with(Trait.GENERATOR)
        .add(Signature.of(BIGINT).returns(numbers), values)
        .add(Signature.of(BIGINT, BIGINT).returns(numbers), values)
        .add(Signature.of(BIGINT, BIGINT, BIGINT).returns(numbers), values)
        .add(
            Signature.of(ANY_TIMESTAMP, ANY_TIMESTAMP)
                .and(INTERVAL)
                .returns("TIMESTAMP[]", ListFunctions::timeSeriesType),
            values);
  }

  private static SqlType timeSeriesType(List<Expr> arguments) {
    boolean wallClock =
        arguments.get(0).type() == WALL_CLOCK && arguments.get(1).type() == WALL_CLOCK;
    return new ListType(wallClock ? WALL_CLOCK : TIMESTAMP);
  }

  private static Expr nullIfNoList(Functions functions, Call call) {
    Expr bareNull = Literal.nullOf(new ListType(ScalarType.NULL));
    return call.arguments().stream().allMatch(bareNull::equals) ? bareNull : call;
  }

  private static Implementation concatenatingElement(int position) {
    return expansion(
        (functions, call) -> {
          List<Expr> lists = new ArrayList<>(call.arguments());
          lists.set(position, functions.scalar(BuiltIn.LIST_VALUE, List.of(lists.get(position))));
          return functions.scalar(BuiltIn.LIST_CONCAT, lists);
        });
  }

  private static SqlType elementOf(SqlType list) {
    return ((ListType) list).element();
  }

  private static long sizeOfDimension(ArgumentRow row) {
    if (row.integer(1) != 1) {
      throw new QueryException(ErrorCode.UNSUPPORTED, "array_length measures only dimension 1");
    }
    return row.size(0);
  }

  private static Vector extract(Batch arguments, SqlType type) {
    int[] picked = new int[arguments.rowCount()];
    for (ArgumentRow row = new ArgumentRow(arguments, type); row.next(); ) {
      int index = row.hasNull() ? -1 : Slice.index(row.integer(1), row.size(0));
      picked[row.index()] = index < 0 ? -1 : row.start(0) + index;
    }
    return ((ListVector) arguments.column(0)).elements().gather(picked, picked.length);
  }

  private static void slice(ArgumentRow row, VectorBuilder elements) {
    long step = row.integer(3, 1);
    if (step == 0) {
      throw invalid("The step of list_slice cannot be zero");
    }
    int first = step > 0 ? 1 : 2;
    step(
        row,
        Slice.between(row.integer(first), row.integer(3 - first), row.size(0)),
        step,
        elements);
  }

  /** Appends every so many elements of a slice, from its end if the step is negative. */
  private static void step(ArgumentRow row, Slice slice, long step, VectorBuilder elements) {
    long at = step > 0 ? slice.start() : slice.end() - 1;
    for (; at >= slice.start() && at < slice.end(); at += step) {
      elements.append(row.elements(0), row.start(0) + (int) at);
    }
  }

  private static SqlType flattenedType(List<Expr> arguments) {
    SqlType outer = arguments.get(0).type();
    if (elementOf(outer) instanceof ListType inner) {
      return inner;
    }
    if (elementOf(outer) != ScalarType.NULL) {
      throw new QueryException(
          ErrorCode.TYPE_MISMATCH, "flatten takes a list of lists, and not " + outer);
    }
    return outer;
  }

  private static void flatten(ArgumentRow row, VectorBuilder elements) {
    if (row.elements(0) instanceof ListVector inner) {
      for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
        elements.appendRange(inner.elements(), inner.start(at), inner.size(at));
      }
    }
  }

  private static void sort(ArgumentRow row, VectorBuilder elements) {
    int direction = choice(row.text(1, "ASC"), "ASC", "DESC");
    int nullsDirection = choice(row.text(2, "NULLS LAST"), "NULLS LAST", "NULLS FIRST");
    Vector source = row.elements(0);
    row.limits().willBox(row.size(0));
    Integer[] order = new Integer[row.size(0)];
    Arrays.setAll(order, i -> row.start(0) + i);
    Arrays.sort(
        order,
        (left, right) ->
            (source.isNull(left) || source.isNull(right) ? nullsDirection : direction)
                * Integer.signum(source.compare(left, source, right)));
    for (int at : order) {
      elements.append(source, at);
    }
  }

  private static int choice(String given, String usual, String reversed) {
    if (!given.equalsIgnoreCase(usual) && !given.equalsIgnoreCase(reversed)) {
      throw invalid("list_sort takes '%s' or '%s', and not '%s'".formatted(usual, reversed, given));
    }
    return given.equalsIgnoreCase(usual) ? 1 : -1;
  }

  private static @Nullable String joined(ArgumentRow row) {
    row.willProduce((double) row.size(0) * row.size(1));
    row.limits().willBox(row.size(0));
    List<String> texts = new ArrayList<>();
    for (int at = row.start(0); at < row.start(0) + row.size(0); at++) {
      if (!row.elements(0).isNull(at)) {
        texts.add(ValueText.format(row.elements(0), at));
      }
    }
    return texts.isEmpty() && row.size(0) > 0
        ? null
        : String.join(row.isNull(1) ? "," : row.text(1), texts);
  }
}
