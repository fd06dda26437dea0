package io.flatql.engine.function;

import static io.flatql.planner.type.ScalarType.INTEGER;
import static io.flatql.planner.type.ScalarType.TIMESTAMP;
import static io.flatql.planner.type.ScalarType.TIMESTAMP_NS;
import static io.flatql.planner.type.ScalarType.VARCHAR;
import static io.flatql.planner.type.ScalarType.WALL_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.expression.scalar.FunctionGroup;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.FunctionDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What cannot be compared with DuckDB: canonical forms, limits, messages and FlatQL's own calls.
 */
class FunctionRegistryTest {
  private static final Functions FUNCTIONS = FunctionRegistry.standard();
  private static final Symbol TIME = new Symbol("ts", TIMESTAMP);
  private static final Symbol TEXT = new Symbol("name", VARCHAR);

  @Test
  void noNameIsDeclaredTwice() {
    List<String> names = new ArrayList<>();
    for (FunctionGroup group : FunctionRegistry.standard().groups()) {
      group.declarations().forEach(declaration -> names.addAll(declaration.names()));
    }
    assertThat(names)
        .doesNotHaveDuplicates()
        .allSatisfy(
            name ->
                assertThat(FUNCTIONS.find(name).map(FunctionDefinition::kind))
                    .contains(FunctionDefinition.Kind.SCALAR));
  }

  @Test
  void callsTakeACanonicalForm() {
    assertThat(call("year", TIME)).hasToString("date_part('year', ts)");
    assertThat(call("datetrunc", "DAYS", TIME)).hasToString("date_trunc('day', ts)");
    assertThat(call("prefix", TEXT, "a")).hasToString("starts_with(name, 'a')");
    assertThat(call("list_has", call("list_value", "a", "b"), TEXT))
        .hasToString("name IN ('a', 'b')");
  }

  @Test
  void aTimestampKeepsItsKindAndItsNanoseconds() {
    Instant time = Instant.parse("2026-01-31T10:00:00.000000007Z");
    assertThat(value("+", new Literal(time, TIMESTAMP_NS), "1 month"))
        .isEqualTo(Instant.parse("2026-02-28T10:00:00.000000007Z"));
    Expr localDay = call("date_trunc", "day", call("timezone", "Europe/Berlin", TIME));
    assertThat(localDay.type()).isEqualTo(WALL_CLOCK);
    assertThat(call("timezone", "Europe/Berlin", localDay).type()).isEqualTo(TIMESTAMP);
  }

  @Test
  void aTextLiteralIsAWallClockTimeUnlessItHasAnOffset() {
    assertThat(value("timezone", "Asia/Tokyo", "2026-01-01 12:00"))
        .isEqualTo(Instant.parse("2026-01-01T03:00:00Z"));
    assertThat(value("timezone", "Asia/Tokyo", "2026-01-01 12:00Z"))
        .isEqualTo(Instant.parse("2026-01-01T21:00:00Z"));
  }

  @Test
  void aTextLiteralLosesNothingToAnOverload() {
    assertThat(value("+", "1.5", 1)).isEqualTo(2.5);
    assertThat(value("*", "1.5", 2)).isEqualTo(3.0);
    assertThat(value("time_bucket", "1 hour", "2026-01-01 12:30"))
        .isEqualTo(Instant.parse("2026-01-01T12:00:00Z"));
  }

  @ParameterizedTest
  @CsvSource({
    "10.1.2.3, 10.0.0.0/8, true",
    "11.0.0.0, 10.0.0.0/8, false",
    "10.1.2.3, 10.1.2.3, true",
    "10.1.2.200, 10.1.2.130/25, true",
    "255.255.255.255, 0.0.0.0/0, true",
    "::ffff:10.1.2.3, 10.0.0.0/8, true",
    "10.1.2.3, ::/0, true",
    "2001:db8::1, 2001:DB8::/32, true",
    "2001:db9::1, 2001:db8::/32, false",
    "2001:db8::1, 0.0.0.0/0, false",
    "10.1.2, 10.0.0.0/8, false",
    "10.1.2.256, 10.0.0.0/8, false",
    "not:an:address, ::/0, false"
  })
  void cidrMatch(String address, String block, boolean expected) {
    assertThat(value("cidr_match", address, block)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.0/33", "10.0.0/8", "10.0.0.0/", "::/129", "10.0.0.0/8/8", ""})
  void aBadBlockIsNamed(String block) {
    assertThatThrownBy(() -> value("cidr_match", "10.0.0.1", block))
        .hasMessageContaining("'" + block + "' is not a block");
  }

  @Test
  void patternsThatMakeBacktrackersStallAreAnswered() {
    String text = "a".repeat(5000);
    assertThat(value("like", text, "%a".repeat(200) + "%b")).isEqualTo(false);
    assertThat(value("regexp_full_match", text, "(a+)+b")).isEqualTo(false);
  }

  @Test
  void hugeResultsAreRefused() {
    List<Expr> calls =
        List.of(
            call("repeat", "ab", Integer.MAX_VALUE),
            call("repeat", call("list_value", 1), Integer.MAX_VALUE),
            call("lpad", "a", Integer.MAX_VALUE, "b"),
            call("range", Integer.MAX_VALUE),
            call("range", "2000-01-01", "2026-01-01", "1 ms"),
            call("printf", "%999999999d", 1),
            call("replace", call("repeat", "a", 100_000), "a", call("repeat", "b", 100_000)),
            call("regexp_matches", "a", "a?".repeat(100_000)),
            call("regexp_matches", "a", "((a{100}){100}){100}"));
    for (Expr call : calls) {
      assertThatThrownBy(() -> FUNCTIONS.evaluate(call))
          .isInstanceOfSatisfying(
              QueryException.class,
              refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
    }
  }

  @Test
  void errorsOfferTheWayOut() {
    assertThatThrownBy(() -> call("lowr", TEXT)).hasMessageContaining("Did you mean lower");
    assertThatThrownBy(() -> call("lower", 1)).hasMessageContaining("lower(VARCHAR) -> VARCHAR");
    assertThatThrownBy(() -> call("abs", call("list_value", 1))).hasMessageContaining("UNNEST");
    assertThatThrownBy(() -> call("date_trunc", "mnth", TIME)).hasMessageContaining("month");
    assertThatThrownBy(() -> value("timezone", "Europe/Berln", "2026-01-01"))
        .hasMessageContaining("Europe/Berlin");
    assertThatThrownBy(() -> value("+", Integer.MAX_VALUE, 1))
        .hasMessageContaining("does not fit INTEGER; CAST");
  }

  private static @Nullable Object value(String name, Object... arguments) {
    return FUNCTIONS.evaluate(call(name, arguments)).value();
  }

  private static Expr call(String name, Object... arguments) {
    return FUNCTIONS.scalar(name, Items.map(List.of(arguments), FunctionRegistryTest::expr));
  }

  private static Expr expr(Object argument) {
    if (argument instanceof Expr expr) {
      return expr;
    }
    return new Literal(argument, argument instanceof String ? VARCHAR : INTEGER);
  }
}
