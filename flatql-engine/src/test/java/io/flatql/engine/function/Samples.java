package io.flatql.engine.function;

import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flatql.engine.expression.Evaluator;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The types and values that the comparison with DuckDB draws from. */
final class Samples {
  private static final SqlType PAIR =
      new StructType(
          List.of(new StructType.Field("a", INTEGER), new StructType.Field("b", VARCHAR)));

  private final Map<String, List<Sample>> byName = new HashMap<>();

  /** A value, as FlatQL's literal and as DuckDB's SQL. */
  record Sample(Literal literal, String sql) {}

  Samples() {
    for (String line : lines("values.txt")) {
      String[] words = line.split(" ", 3);
      SqlType type = type(words[1]);
      List<Sample> samples =
          byName.computeIfAbsent(words[0], name -> new ArrayList<>(List.of(sample(null, type))));
      for (String text : words[2].substring(1, words[2].length() - 1).split("\\|", -1)) {
        samples.add(sample(text, type));
      }
    }
  }

  List<Sample> named(String name) {
    return Objects.requireNonNull(byName.get(name), name);
  }

  /** The lines of a resource, less its comments. */
  static List<String> lines(String resource) {
    try (InputStream input = Samples.class.getResourceAsStream(resource)) {
      return new String(Objects.requireNonNull(input).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static SqlType type(String name) {
    if (name.endsWith("[]")) {
      return new ListType(type(name.substring(0, name.length() - 2)));
    }
    if (name.startsWith("DECIMAL")) {
      String[] numbers = name.split("[(,)]", -1);
      return new DecimalType(Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]));
    }
    return name.equals("STRUCT") ? PAIR : ScalarType.valueOf(name);
  }

  /** What DuckDB calls the type. */
  static String duckDbName(SqlType type) {
    if (type.equals(DecimalType.HUGE_INTEGER)) {
      return "HUGEINT";
    }
    if (type == TIMESTAMP_NS) {
      return "TIMESTAMP_NS";
    }
    return type == TIMESTAMP ? "TIMESTAMPTZ" : type.toString();
  }

  private static Sample sample(@Nullable String text, SqlType type) {
    Literal written = new Literal(text, VARCHAR);
    return new Sample(
        Evaluator.evaluateConstant(new Cast(written, type)), written + "::" + duckDbName(type));
  }
}
