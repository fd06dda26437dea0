package io.flatql.cli.files;

import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Gives each column of a CSV or TSV file the type that all of its cells fit. */
final class TextColumns {
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;
  private static final int SAMPLED_CELLS = 1000;
  private static final Pattern CURRENCY =
      Pattern.compile("(?<=^|^[-(])\\p{Sc}\\p{Zs}?(?=-?\\d)|(?<=\\d)\\p{Zs}?\\p{Sc}$");
  private static final Pattern QUANTITY =
      Pattern.compile("-?\\p{Sc}?[\\p{Nd}.,]+(\\p{Zs}\\p{L}{1,3}|\\p{Zs}?[%\\p{Sc}])?");

  /** Digits such as 007 are text on purpose, which needs no note. */
  private static final Pattern CODE = Pattern.compile("\\+?\\d+(\\.\\d+){0,3}");

  private final TextFileOptions options;
  private final DelimitedText table;
  private final Conventions<DecimalMark> marks;
  private final Conventions<DateOrder> orders;

  /** A column, with every way in which its cells can be read. */
  private record Readings(
      String name,
      List<String> cells,
      Map<DecimalMark, List<@Nullable Object>> numbers,
      Map<DateOrder, List<@Nullable Object>> dates) {}

  private TextColumns(DelimitedText table, TextFileOptions options) {
    this.table = table;
    this.options = options;
    marks = Conventions.ofNumbers(options);
    orders = Conventions.ofDates(options);
  }

  static List<FileColumn> of(DelimitedText table, TextFileOptions options) throws IOException {
    return new TextColumns(table, options).columns();
  }

  /** A DATE column, or a TIMESTAMP column if any of the LocalDates and Instants has a time. */
  static FileColumn temporal(String name, List<@Nullable Object> values) {
    if (values.stream().noneMatch(Instant.class::isInstance)) {
      return FileColumn.of(name, MinorType.DATEDAY, values);
    }
    List<@Nullable Object> instants = new ArrayList<>(values);
    instants.replaceAll(
        value ->
            value instanceof LocalDate day ? day.atStartOfDay().toInstant(ZoneOffset.UTC) : value);
    boolean hasNanos =
        instants.stream()
            .anyMatch(
                value ->
                    value instanceof Instant time
                        && !time.truncatedTo(ChronoUnit.MICROS).equals(time));
    boolean fitsNanos =
        instants.stream()
            .noneMatch(
                value ->
                    value instanceof Instant time
                        && Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1_000_000_000);
    ArrowType type = hasNanos && fitsNanos ? FileColumn.TIMESTAMP_NS : FileColumn.TIMESTAMP;
    return new FileColumn(Field.nullable(name, type), instants);
  }

  private List<FileColumn> columns() throws IOException {
    List<Readings> all = new ArrayList<>();
    for (int i = 0; i < table.names().size(); i++) {
      int column = i;
      String name = table.names().get(i);
      List<String> cells = table.rows().stream().map(row -> row.cell(column)).toList();
      if (!name.isEmpty()) {
        all.add(
            new Readings(
                name, cells, marks.readings(withoutCurrency(cells)), orders.readings(cells)));
      }
    }
    List<FileColumn> columns = new ArrayList<>();
    for (Readings readings : all) {
      columns.add(options.allText() ? text(readings) : typed(readings));
    }
    return columns;
  }

  /** Amounts in several currencies must not be added up, so they keep their signs and stay text. */
  private static List<String> withoutCurrency(List<String> cells) {
    long currencies =
        cells.stream()
            .flatMapToInt(String::codePoints)
            .filter(character -> Character.getType(character) == Character.CURRENCY_SYMBOL)
            .distinct()
            .count();
    return currencies == 1
        ? cells.stream().map(cell -> CURRENCY.matcher(cell).replaceFirst("")).toList()
        : cells;
  }

  private FileColumn typed(Readings column) throws IOException {
    Function<Integer, String> place = row -> place(column, row);
    if (!column.numbers().isEmpty()) {
      // Spreadsheets separate with semicolons where the comma is the decimal mark.
      boolean impliesPoint =
          table.separator() != ';' && column.cells().stream().noneMatch(cell -> cell.contains(","));
      return numeric(
          column, marks.choose(column.numbers(), impliesPoint ? DecimalMark.POINT : null, place));
    }
    if (!column.dates().isEmpty()) {
      return temporal(column.name(), orders.choose(column.dates(), null, place));
    }
    Optional<List<@Nullable Object>> booleans =
        Conventions.parseAll(column.cells(), TextColumns::parseBoolean);
    if (booleans.isPresent()) {
      return FileColumn.of(column.name(), MinorType.BIT, booleans.get());
    }
    noteWhyText(column);
    return text(column);
  }

  /** A user who takes a column for numbers or dates would be misled by the order of its texts. */
  private void noteWhyText(Readings column) {
    List<String> cells = column.cells();
    Predicate<String> fits = cell -> marks.fits(cell) || orders.fits(cell);
    List<String> sample =
        cells.stream().filter(cell -> !cell.isBlank()).limit(SAMPLED_CELLS).toList();
    long lookTyped = sample.stream().filter(fits.or(QUANTITY.asMatchPredicate())).count();
    if (2 * lookTyped <= sample.size()) {
      return;
    }
    int row =
        IntStream.range(0, cells.size())
            .filter(i -> !fits.test(cells.get(i)))
            .findFirst()
            .orElse(-1);
    if (row < 0) {
      options.notes().accept("the column " + column.name() + " is text, since it mixes spellings");
    } else if (!CODE.matcher(cells.get(row)).matches()) {
      options.notes().accept(place(column, row) + " is no number or date, so the column is text");
    }
  }

  private String place(Readings column, int row) {
    return "on line %d, \"%s\" in the column %s"
        .formatted(table.rows().get(row).number(), column.cells().get(row), column.name());
  }

  private static FileColumn numeric(Readings column, List<@Nullable Object> values) {
    if (values.stream().noneMatch(Double.class::isInstance)) {
      return FileColumn.of(column.name(), MinorType.BIGINT, values);
    }
    boolean losesDigits =
        values.stream()
            .anyMatch(
                value ->
                    value instanceof Long whole
                        && Math.abs((double) whole) >= LARGEST_EXACT_DOUBLE);
    return losesDigits ? text(column) : FileColumn.of(column.name(), MinorType.FLOAT8, values);
  }

  private static FileColumn text(Readings column) {
    List<@Nullable String> values = new ArrayList<>();
    column.cells().forEach(cell -> values.add(cell.isEmpty() ? null : cell));
    return FileColumn.of(column.name(), MinorType.VARCHAR, values);
  }

  private static @Nullable Object parseBoolean(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")
        ? Boolean.valueOf(cell)
        : null;
  }
}
