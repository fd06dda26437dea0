package io.flatql.es.read.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.expression.esql.EsqlValues;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fields that ES|QL reads for a scan's columns, and the tests for documents in which those
 * fields do not hold the cells.
 */
final class DocumentFields {
  /** The names of a query's own columns start with this, and so no field's may. */
  static final String OWN_PREFIX = "$";

  private static final String INDEX = "_index";

  private static final Set<FieldType> READABLE =
      EnumSet.of(
          FieldType.KEYWORD,
          FieldType.CONSTANT_KEYWORD,
          FieldType.BYTE,
          FieldType.SHORT,
          FieldType.INTEGER,
          FieldType.LONG,
          FieldType.HALF_FLOAT,
          FieldType.FLOAT,
          FieldType.DOUBLE,
          FieldType.BOOLEAN,
          FieldType.DATE,
          FieldType.DATE_NANOS,
          FieldType.IP);

  /** These functions take several values without a warning, as do the logical operators. */
  private static final Set<String> SILENT =
      Set.of("CASE", "COALESCE", "GREATEST", "LEAST", "AND", "OR");

  private static final Set<String> CONVERSIONS =
      Set.of("TO_BOOLEAN", "TO_INTEGER", "TO_LONG", "TO_DOUBLE", "TO_STRING", "TO_DATETIME");

  private final List<GroupScan> groups;
  private final List<JsonNode> guards = new ArrayList<>();
  private final Map<String, SqlType> mayHoldArrays = new HashMap<>();
  private final Set<String> unwatched = new LinkedHashSet<>();
  private final Set<String> metadata = new LinkedHashSet<>();

  DocumentFields(List<GroupScan> groups) {
    this.groups = groups;
    groups.forEach(group -> guards.add(group.guard()));
  }

  /** The column's value, from the one field that all the indices have for it. */
  EsqlExpr read(Symbol column) {
    Set<String> names = new LinkedHashSet<>();
    for (GroupScan group : groups) {
      if (!group.lacks(column)) {
        names.add(use(group, column));
      }
    }
    String name = names.size() == 1 ? names.iterator().next() : null;
    if (name == null || name.startsWith(OWN_PREFIX) || isMappedWhereLacking(column, name)) {
      throw unreadable(column);
    }
    EsqlExpr field = new EsqlExpr.Name(name);
    // A conversion would keep ES|QL from grouping a keyword by its ordinals.
    return column.type() == ScalarType.VARCHAR || column.type() == ScalarType.IP
        ? field
        : EsqlValues.as(column.type(), field);
  }

  /** Matches the documents in which a field that has been read may differ from its cell. */
  JsonNode doubts() {
    return Dsl.or(guards);
  }

  List<String> metadata() {
    return List.copyOf(metadata);
  }

  /** Notes the fields of the values in which ES|QL would not warn of an array. */
  void watch(Collection<EsqlExpr> values) {
    Set<EsqlExpr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    values.forEach(value -> findUnwatched(value, false, unwatched, seen));
  }

  /**
   * For each noted field, a condition that any one value meets, and NULL too, but that makes ES|QL
   * warn of an array. It becomes a query, which skips the test in a segment that has no arrays. A
   * count of values would load each one, and take up to five times as long as the aggregate.
   */
  List<EsqlExpr> arrayTests() {
    return unwatched.stream().filter(mayHoldArrays::containsKey).map(this::isNoArray).toList();
  }

  private EsqlExpr isNoArray(String name) {
    EsqlExpr field = new EsqlExpr.Name(name);
    List<EsqlExpr> rare = rareValues(Objects.requireNonNull(mayHoldArrays.get(name)));
    // With an equality in place of the list, the optimiser would drop the whole condition.
    return EsqlExpr.junction(
        "OR",
        List.of(
            field.infix("!=", rare.get(0)),
            new EsqlExpr.Membership(field, rare),
            new EsqlExpr.NullTest(field)));
  }

  /** Any two values will do, and the query is quickest if few documents have them. */
  private static List<EsqlExpr> rareValues(SqlType type) {
    Stream<String> values =
        switch ((ScalarType) type) {
          case BOOLEAN -> Stream.of("true", "false");
          case VARCHAR -> Stream.of("\"~0\"", "\"~1\"");
          case IP -> Stream.of("TO_IP(\"::7\")", "TO_IP(\"::8\")");
          case TIMESTAMP -> Stream.of("TO_DATETIME(7)", "TO_DATETIME(8)");
          case TIMESTAMP_NS -> Stream.of("TO_DATE_NANOS(7::LONG)", "TO_DATE_NANOS(8::LONG)");
          default -> Stream.of("-123", "-124");
        };
    return values.<EsqlExpr>map(EsqlExpr.Token::new).toList();
  }

  /** An index that lacks a field alias may still have its target, which ES|QL would read. */
  private boolean isMappedWhereLacking(Symbol column, String name) {
    return groups.stream()
        .filter(group -> group.lacks(column))
        .flatMap(group -> group.query().group().indices().stream())
        .anyMatch(index -> index.mapping().searched(name) != null);
  }

  private String use(GroupScan group, Symbol column) {
    MappedField mapped = group.field(column);
    if (mapped != null && mapped.type() == FieldType.INDEX) {
      metadata.add(INDEX);
      return INDEX;
    }
    IndexedField values =
        group
            .comparableValues(column)
            .filter(found -> READABLE.contains(found.field().type()))
            .filter(found -> found.field().type().sqlType().equals(column.type()))
            .filter(found -> found.field().origin() != ValueOrigin.RUNTIME)
            .orElseThrow(() -> unreadable(column));
    guards.add(values.guard());
    if (group.canHoldArray(values.field())) {
      mayHoldArrays.put(values.field().name(), column.type());
    }
    return values.field().name();
  }

  private static void findUnwatched(
      EsqlExpr expr, boolean isWatched, Set<String> fields, Set<EsqlExpr> seen) {
    if (expr instanceof EsqlExpr.Name field && !isWatched) {
      fields.add(field.name());
    } else if (expr instanceof EsqlExpr.Invocation call && CONVERSIONS.contains(call.function())) {
      findUnwatched(call.arguments().get(0), isWatched, fields, seen);
    } else if (!expr.children().isEmpty() && seen.add(expr)) {
      expr.children().forEach(child -> findUnwatched(child, warnsOfArrays(expr), fields, seen));
    }
  }

  private static boolean warnsOfArrays(EsqlExpr expr) {
    if (expr instanceof EsqlExpr.Invocation call) {
      return !SILENT.contains(call.function());
    }
    return expr instanceof EsqlExpr.Infix infix
        ? !SILENT.contains(infix.operator())
        : expr instanceof EsqlExpr.WildcardMatch;
  }

  private static UntranslatableException unreadable(Symbol column) {
    return new UntranslatableException("ES|QL cannot read " + column + " exactly");
  }
}
