package io.flatql.cli.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which one file may spell numbers, or dates. A column that fits only one of them
 * settles it for the columns that fit several.
 *
 * @param <C> a decimal mark or a date order
 */
final class Conventions<C extends Enum<C>> {
  /** What a spreadsheet or a database writes for a missing number, date or boolean. */
  private static final Pattern MISSING = Pattern.compile("(?i)|null|none|#?n/?a|\\\\N|-");

  /** Reads one cell, or gives null if the cell is not spelt in that way. */
  interface CellParser {
    @Nullable Object parse(String cell);
  }

  private final List<C> candidates;
  private final Function<C, CellParser> parsers;
  private final String option;
  private final Set<C> proven = new HashSet<>();

  private Conventions(List<C> candidates, Function<C, CellParser> parsers, String option) {
    this.candidates = candidates;
    this.parsers = parsers;
    this.option = option;
  }

  static Conventions<DecimalMark> ofNumbers(TextFileOptions options) {
    DecimalMark chosen = options.decimalMark();
    return new Conventions<>(
        chosen == null ? List.of(DecimalMark.values()) : List.of(chosen),
        mark -> mark::parse,
        "--decimal-mark");
  }

  static Conventions<DateOrder> ofDates(TextFileOptions options) {
    DateOrder chosen = options.dateOrder();
    return new Conventions<>(
        chosen == null ? List.of(DateOrder.values()) : List.of(chosen),
        order -> order::parse,
        "--date-order");
  }

  /** Whether the cell is missing, or any of the conventions can read it. */
  boolean fits(String cell) {
    return MISSING.matcher(cell.strip()).matches()
        || candidates.stream()
            .anyMatch(candidate -> parsers.apply(candidate).parse(cell.strip()) != null);
  }

  /** The values of all cells, or nothing if one does not fit the parser or none has a value. */
  static Optional<List<@Nullable Object>> parseAll(List<String> cells, CellParser parser) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String cell : cells) {
      Object value = parser.parse(cell.strip());
      if (value == null && !MISSING.matcher(cell.strip()).matches()) {
        return Optional.empty();
      }
      values.add(value);
    }
    return Optional.of(values).filter(all -> all.stream().anyMatch(Objects::nonNull));
  }

  /** The column's values under each convention that fits all of its cells. */
  Map<C, List<@Nullable Object>> readings(List<String> cells) {
    Map<C, List<@Nullable Object>> readings = new LinkedHashMap<>();
    for (C candidate : candidates) {
      parseAll(cells, parsers.apply(candidate))
          .ifPresent(values -> readings.put(candidate, values));
    }
    if (readings.size() == 1) {
      proven.addAll(readings.keySet());
    }
    return readings;
  }

  /**
   * The one reading that is right. Call it once {@link #readings} has seen every column.
   *
   * @param fallback the convention to assume if no column has proven any
   * @param place describes the cell of a row, for the message
   * @throws IOException if the readings differ, and nothing says which is right
   */
  List<@Nullable Object> choose(
      Map<C, List<@Nullable Object>> readings,
      @Nullable C fallback,
      Function<Integer, String> place)
      throws IOException {
    List<List<@Nullable Object>> all = List.copyOf(readings.values());
    List<@Nullable Object> first = all.get(0);
    List<@Nullable Object> last = all.get(all.size() - 1);
    if (first.equals(last)) {
      return first;
    }
    C chosen = proven.size() == 1 ? proven.iterator().next() : fallback;
    if (chosen != null) {
      return Objects.requireNonNull(readings.get(chosen));
    }
    int row =
        IntStream.range(0, first.size())
            .filter(i -> !Objects.equals(first.get(i), last.get(i)))
            .findFirst()
            .orElseThrow();
    throw new IOException(
        "%s could be %s or %s. Add %s, or --all-text"
            .formatted(place.apply(row), first.get(row), last.get(row), choices()));
  }

  private String choices() {
    return candidates.stream()
        .map(candidate -> option + " " + candidate.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" or "));
  }
}
