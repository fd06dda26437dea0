package io.flatql.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.function.FunctionRegistry;
import io.flatql.planner.bind.Binder;
import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.bind.scope.BoundQuery;
import io.flatql.planner.bind.scope.LookAhead;
import io.flatql.planner.catalog.Catalog;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.parser.SqlParser;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.LogicalJoin;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.plan.Shared;
import io.flatql.planner.plan.Values;
import io.flatql.planner.syntax.Views;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the binder makes of a statement, where its rows alone would not show it. */
class BindingTest {
  private static final Instant NOW = Instant.parse("2026-10-01T12:00:00Z");

  @Test
  void aScanHoldsOnlyTheNamedColumns() {
    assertThat(scanned("SELECT o.address.city FROM orders o WHERE \"address.city\" > _id"))
        .containsExactly("address.city", "_id");
    assertThat(scanned("SELECT count(*) FROM orders")).isEmpty();
    assertThat(scanned("SELECT address.* FROM orders")).containsExactly("address.city");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT o.note.keyword FROM (SELECT * FROM orders) o",
        "SELECT \"note.keyword\" FROM (SELECT * FROM (SELECT note FROM orders LIMIT 5))",
        "WITH o AS (SELECT note AS remark FROM orders) SELECT b.remark.keyword FROM o a, o b"
      })
  void aMultiFieldIsReachedThroughSubqueries(String sql) {
    assertThat(scanned(sql)).contains("note.keyword");
    assertThat(Plans.freeSymbols(bind(sql).relation().plan())).isEmpty();
  }

  @Test
  void fullTextSearchIsAColumnOfTheScan() {
    assertThat(scanned("SELECT 1 FROM (SELECT note FROM orders) WHERE MATCH(note, 'late')"))
        .containsExactly("note", "MATCH(note, 'late')");
    assertThat(
            conditions(
                "SELECT 1 FROM orders a LEFT JOIN orders b ON true WHERE MATCH(b.note, 'x')"))
        .contains("coalesce(MATCH(note, 'x'), false)");
    assertThat(conditions("SELECT 1 FROM orders a, orders b WHERE QUERY_STRING(b, 'x')"))
        .contains("QUERY_STRING('x')");
    assertFails(
        "SELECT 1 FROM orders a, orders b WHERE QUERY_STRING('x')",
        ErrorCode.AMBIGUOUS_NAME,
        "alias");
    assertFails(
        "SELECT 1 FROM (SELECT DISTINCT note FROM orders) WHERE MATCH(note, 'x')",
        ErrorCode.INVALID_STATEMENT,
        "grouped or made distinct");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 FROM orders WHERE _id = customer",
        "SELECT 1 FROM orders WHERE _id IN (customer, 7)",
        "SELECT 1 FROM orders WHERE customer IN (SELECT _id FROM orders)",
        "SELECT 1 FROM orders JOIN (SELECT _id AS customer FROM orders) USING (customer)",
        "WITH ids AS (SELECT _id FROM orders GROUP BY 1) SELECT 1 FROM ids, orders"
            + " WHERE ids._id = customer"
      })
  void anIntegerComparedWithADocumentIdBecomesText(String sql) {
    assertThat(conditions(sql)).anyMatch(text -> text.contains("CAST(customer AS VARCHAR)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT unnest(note) FROM orders",
        "SELECT 1 FROM (SELECT * FROM orders) o, UNNEST(o.note)",
        "SELECT list_contains(note, 'a') FROM orders"
      })
  void aColumnUsedAsAListBecomesOne(String sql) {
    assertThatThrownBy(() -> bind(sql)).isInstanceOf(ReplanException.class);
  }

  @Test
  void listSliceOfATextColumnIsAmbiguous() {
    assertFails("SELECT list_slice(note, 1, 2) FROM orders", ErrorCode.TYPE_MISMATCH, "substring");
  }

  @Test
  void aSubscriptLeavesAStringAString() {
    assertThat(bind("SELECT note[1:2] FROM orders").relation().columns().get(0).type())
        .isEqualTo(ScalarType.VARCHAR);
  }

  @Test
  void resultColumnsAreNamedAsInDuckDb() {
    assertThat(
            bind("SELECT O.NOTE, address.city, customer+1, COUNT(*), Sum( customer ), 1 AS One FROM orders o GROUP BY ALL")
                .names())
        .containsExactly(
            "note", "address.city", "(customer + 1)", "count_star()", "sum(customer)", "One");
  }

  @Test
  void aFaultPointsAtItsPlace() {
    assertFails(
        "SELECT 1,\n  nite FROM orders", ErrorCode.UNKNOWN_COLUMN, "line 2, column 3: nite");
    assertFails("SELECT 1 + abs(note) FROM orders", ErrorCode.TYPE_MISMATCH, ": abs(note)");
  }

  static Stream<Arguments> javaValues() {
    LocalDate day = LocalDate.of(2026, 10, 1);
    return Stream.of(
        Arguments.of((short) 7, new Literal(7, ScalarType.INTEGER)),
        Arguments.of('x', Literal.of("x")),
        Arguments.of(ErrorCode.TIMEOUT, Literal.of("TIMEOUT")),
        Arguments.of(
            new BigDecimal("1E+2"), new Literal(new BigDecimal(100), new DecimalType(3, 0))),
        Arguments.of(Date.valueOf(day), new Literal(day, ScalarType.DATE)),
        Arguments.of(Timestamp.from(NOW), new Literal(NOW, ScalarType.TIMESTAMP)),
        Arguments.of(NOW.atOffset(ZoneOffset.ofHours(2)), new Literal(NOW, ScalarType.TIMESTAMP)),
        Arguments.of(NOW.plusNanos(1), new Literal(NOW.plusNanos(1), ScalarType.TIMESTAMP_NS)),
        Arguments.of(
            LocalDateTime.ofInstant(NOW, ZoneOffset.UTC), new Literal(NOW, ScalarType.WALL_CLOCK)),
        Arguments.of(
            Duration.ofMillis(2), new Literal(new IntervalValue(0, 0, 2000), ScalarType.INTERVAL)),
        Arguments.of(
            Period.of(1, 1, 3), new Literal(new IntervalValue(13, 3, 0), ScalarType.INTERVAL)));
  }

  @ParameterizedTest
  @MethodSource("javaValues")
  void aParameterBecomesAConstant(Object value, Literal expected) {
    assertThat(
            bind("SELECT :v", GivenParameters.named(Map.of("v", value)))
                .relation()
                .plan()
                .expressions())
        .containsExactly(expected);
  }

  @Test
  void aCollectionFillsAnInList() {
    String sql = "SELECT 1 FROM orders WHERE customer IN (?, ?)";
    assertThat(
            conditions(
                sql, GivenParameters.positional(List.of(Arrays.asList(1, null), new long[] {3}))))
        .containsExactly("customer IN (1, NULL, 3)");
    assertThat(conditions(sql, GivenParameters.positional(List.of(List.of(), List.of()))))
        .containsExactly("false");
  }

  @Test
  void theValuesMustFitTheParameters() {
    for (List<?> values : List.of(List.of(), List.of(1, 2), List.of(new Object()))) {
      assertThatThrownBy(() -> bind("SELECT ?", GivenParameters.positional(values)))
          .isInstanceOfSatisfying(
              QueryException.class,
              failure -> assertThat(failure.code()).isEqualTo(ErrorCode.INVALID_PARAMETER));
    }
  }

  @Test
  void describeListsTheColumns() {
    Values rows = (Values) bind("DESCRIBE orders").relation().plan();
    assertThat(Items.map(rows.rows(), row -> Items.join(row.subList(0, 2), " ")))
        .containsExactly("'address.city' 'VARCHAR'", "'customer' 'BIGINT'", "'note' 'VARCHAR'");
  }

  static Stream<String> oversizedStatements() {
    return Stream.of(
        "SELECT customer AS c0"
            + repeat(60, i -> ", c" + i + " + c" + i + " AS c" + (i + 1))
            + " FROM orders",
        "SELECT " + "nullif(".repeat(40) + "customer" + ", 1)".repeat(40) + " FROM orders",
        "WITH t0 AS (SELECT 1)"
            + repeat(300, i -> ", t" + (i + 1) + " AS (SELECT * FROM t" + i + ")")
            + " SELECT * FROM t300",
        "SELECT 1 FROM " + String.join(", ", Collections.nCopies(300, "orders")),
        "SELECT 1" + ", (SELECT 1)".repeat(600));
  }

  @ParameterizedTest(name = "statement {index}")
  @MethodSource("oversizedStatements")
  void anOversizedStatementIsRefused(String sql) {
    assertFails(sql, ErrorCode.LIMIT_EXCEEDED, "more than");
  }

  private static String repeat(int times, IntFunction<String> part) {
    return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining());
  }

  private static void assertFails(String sql, ErrorCode code, String message) {
    assertThatThrownBy(() -> bind(sql))
        .isInstanceOfSatisfying(
            QueryException.class, failure -> assertThat(failure.code()).isEqualTo(code))
        .hasMessageContaining(message);
  }

  private static List<String> scanned(String sql) {
    PlanNode plan = bind(sql).relation().plan();
    List<Shared> uses = Plans.find(plan, Shared.class);
    PlanNode reader = uses.isEmpty() ? plan : uses.get(0).definition().relation().plan();
    return Items.map(Plans.find(reader, Scan.class).get(0).columns().values(), TableColumn::name);
  }

  private static List<String> conditions(String sql) {
    return conditions(sql, Parameters.NONE);
  }

  private static List<String> conditions(String sql, Parameters parameters) {
    PlanNode plan = bind(sql, parameters).relation().plan();
    return Items.map(
        Items.concat(
            Plans.find(plan, Filter.class), Plans.<LogicalJoin>find(plan, LogicalJoin.class)),
        node -> node.expressions().get(0).toString());
  }

  private static BoundQuery bind(String sql) {
    return bind(sql, Parameters.NONE);
  }

  private static BoundQuery bind(String sql, Parameters parameters) {
    return Binder.bind(
        SqlParser.statement(sql),
        new Orders(),
        FunctionRegistry.standard(),
        Views.NONE,
        LookAhead.REFUSED,
        parameters,
        NOW,
        () -> {});
  }

  /** A catalog of one table that behaves like an index. */
  private static final class Orders implements Catalog, Table {
    private final List<TableColumn> listed =
        List.of(
            plain("address.city", ScalarType.VARCHAR),
            plain("customer", ScalarType.BIGINT),
            plain("note", ScalarType.VARCHAR));
    private final List<TableColumn> unlisted =
        List.of(
            new TableColumn("_id", ScalarType.VARCHAR, true, "_id"),
            plain("note.keyword", ScalarType.VARCHAR));

    @Override
    public Table table(String name) {
      return this;
    }

    @Override
    public List<Entry> tables() {
      return List.of(new Entry(name(), "index"));
    }

    @Override
    public String name() {
      return "orders";
    }

    @Override
    public List<TableColumn> columns() {
      return listed;
    }

    @Override
    public Optional<TableColumn> column(String name) {
      return Stream.concat(listed.stream(), unlisted.stream())
          .filter(column -> column.name().equalsIgnoreCase(name))
          .findFirst();
    }

    @Override
    public TableColumn predicate(SourcePredicate predicate) {
      return plain(predicate.toString(), ScalarType.BOOLEAN);
    }

    @Override
    public void requireList(TableColumn column) {
      throw new ReplanException(column.name() + " is a list");
    }

    @Override
    public Storage storage(TableColumn column) {
      return new Storage(column.type() == ScalarType.VARCHAR ? "keyword" : "long", "filters");
    }

    private static TableColumn plain(String name, SqlType type) {
      return new TableColumn(name, type, false, name);
    }
  }
}
