package io.flatql.engine.function;

import static io.flatql.planner.type.ScalarType.FLOAT;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.function.Samples.Sample;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Calls functions and casts with values drawn from pools of edge cases, and expects DuckDB's value,
 * or an error where DuckDB has one. The property {@code flatql.test.draws} makes the run longer.
 */
class DuckDbAgreementTest {
  private static final int DRAWS = Integer.getInteger("flatql.test.draws", 8);
  private static final String ERROR = "an error";
  private static final Pattern UTC_OFFSET = Pattern.compile("(?<=:\\d\\d(\\.\\d{1,6})?)\\+00");
  private static final Pattern INTENDED =
      Pattern.compile(String.join("|", Samples.lines("differences.txt")));

  private static final Samples SAMPLES = new Samples();
  private static final Functions FUNCTIONS = FunctionRegistry.standard();

  private static Connection duckDb;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'; SET threads = 1");
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  static List<String> families() {
    return Samples.lines("calls.txt");
  }

  @ParameterizedTest
  @MethodSource("families")
  void agreesWithDuckDb(String family) {
    String[] namesAndArguments = family.split(" : ", 2);
    List<String> disagreements = new ArrayList<>();
    for (String name : namesAndArguments[0].split(" ", -1)) {
      for (String pools : namesAndArguments[1].split(" \\| ", -1)) {
        List<List<Sample>> computed = new ArrayList<>();
        for (List<Sample> arguments : draw(name, pools)) {
          String actual = ours(name, arguments);
          String expected = theirs(sql(name, arguments));
          if (!agree(actual, expected, name, arguments)) {
            disagreements.add(sql(name, arguments) + " is " + actual + " and not " + expected);
          }
          if (!actual.equals(ERROR)) {
            computed.add(arguments);
          }
        }
        assertColumnsAgreeWithLiterals(name, computed);
      }
    }
    disagreements.removeIf(INTENDED.asPredicate());
    assertThat(String.join("\n", disagreements)).isEmpty();
  }

  private static Set<List<Sample>> draw(String name, String pools) {
    Random random = new Random((name + pools).hashCode());
    List<List<Sample>> choices = Items.map(List.of(pools.split(" ", -1)), SAMPLES::named);
    Set<List<Sample>> draws = new LinkedHashSet<>();
    for (int i = 0; i < DRAWS; i++) {
      draws.add(Items.map(choices, pool -> pool.get(random.nextInt(pool.size()))));
    }
    return draws;
  }

  /** The same arguments as the columns of one batch must give the same values. */
  private static void assertColumnsAgreeWithLiterals(String name, List<List<Sample>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    List<Symbol> layout =
        Items.map(rows.get(0), sample -> new Symbol("c", sample.literal().type()));
    Expr call;
    try {
      call = call(name, List.copyOf(layout));
    } catch (QueryException needsConstants) {
      assertThat(needsConstants).hasMessageContaining("constant");
      return;
    }
    List<Vector> columns = new ArrayList<>();
    for (Symbol column : layout) {
      int position = columns.size();
      columns.add(
          Vector.of(
              column.type(),
              rows.stream().map(row -> row.get(position).literal().value()).toList()));
    }
    Vector results = Evaluator.compile(call, layout).evaluate(new Batch(columns, rows.size()));
    for (int i = 0; i < rows.size(); i++) {
      Literal expected = FUNCTIONS.evaluate(call(name, typed(rows.get(i))));
      if (expected.type().equals(call.type())) {
        assertThat(results.get(i)).as(sql(name, rows.get(i))).isEqualTo(expected.value());
      }
    }
  }

  /** The arguments under casts, so that they keep their types as they do in DuckDB's SQL. */
  private static List<Expr> typed(List<Sample> arguments) {
    return Items.map(arguments, sample -> new Cast(sample.literal(), sample.literal().type()));
  }

  private static Expr call(String name, List<Expr> arguments) {
    return isCast(name)
        ? Coercions.explicitCast(arguments.get(0), Samples.type(name), false)
        : FUNCTIONS.scalar(name, arguments);
  }

  private static String sql(String name, List<Sample> arguments) {
    String list = Items.join(Items.map(arguments, Sample::sql), ", ");
    if (isCast(name)) {
      return list + "::" + Samples.duckDbName(Samples.type(name));
    }
    return (name.equals("coalesce") ? name : '"' + name + '"') + "(" + list + ")";
  }

  private static boolean isCast(String name) {
    return Character.isUpperCase(name.charAt(0));
  }

  private static String ours(String name, List<Sample> arguments) {
    try {
      return FUNCTIONS.evaluate(Coercions.cast(call(name, typed(arguments)), VARCHAR)).toString();
    } catch (QueryException e) {
      assertThat(e.code()).as(e.getMessage()).isNotEqualTo(ErrorCode.INTERNAL_ERROR);
      return ERROR;
    }
  }

  private static String theirs(String call) {
    try (Statement statement = duckDb.createStatement();
        ResultSet result = statement.executeQuery("SELECT (" + call + ")::VARCHAR")) {
      result.next();
      String text = new Literal(result.getString(1), VARCHAR).toString();
      return UTC_OFFSET.matcher(text).replaceAll("").replace("-nan", "nan");
    } catch (SQLException e) {
      return ERROR;
    }
  }

  private static boolean agree(
      String actual, String expected, String name, List<Sample> arguments) {
    // A NULL argument may hide a fault in another argument from either side.
    boolean hidden =
        arguments.stream().anyMatch(sample -> sample.literal().isNull())
            && Set.of(ERROR, "NULL").containsAll(List.of(actual, expected));
    return actual.equals(expected)
        || hidden
        || (!isCast(name) && areClose(actual, expected, arguments.get(0).literal().type()));
  }

  /** Mathematical libraries differ in the last digit, and DuckDB prints some FLOATs too long. */
  private static boolean areClose(String actual, String expected, SqlType type) {
    String longFraction = "'-?\\d+\\.\\d+(e[-+]\\d+)?'";
    if (!actual.matches(longFraction) || !expected.matches(longFraction)) {
      return false;
    }
    double left = Double.parseDouble(actual.replace("'", ""));
    double right = Double.parseDouble(expected.replace("'", ""));
    return left != right
        && (type == FLOAT
            ? (float) left == (float) right
            : Math.abs(left - right) <= 2 * Math.ulp(right));
  }
}
