package io.flatql.planner.parser;

import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.Star;
import java.util.ArrayList;
import java.util.List;

/** Spells out {@code ROLLUP}, {@code CUBE} and {@code GROUPING SETS}, which are parsed as calls. */
final class GroupingSets {
  /** The name under which {@code GROUPING SETS} is passed as a call. */
  static final String SETS = "grouping sets";

  private GroupingSets() {}

  static GroupBy of(List<SqlExpression> keys) {
    SqlExpression first = keys.get(0);
    if (keys.size() == 1 && isAll(first)) {
      return new GroupBy.All();
    }
    List<List<SqlExpression>> sets = List.of(new ArrayList<>());
    for (SqlExpression key : keys) {
      sets = product(sets, expand(key), key.span());
    }
    return new GroupBy.Sets(sets);
  }

  /** Whether the key is the word {@code ALL} or a bare star. */
  static boolean isAll(SqlExpression key) {
    return (key instanceof Name && key.span().text().equalsIgnoreCase("ALL"))
        || (key instanceof Star && key.span().text().equals("*"));
  }

  private static List<List<SqlExpression>> expand(SqlExpression key) {
    if (!(key instanceof Call call) || !call.clauses().equals(CallClauses.NONE)) {
      return List.of(members(key));
    }
    return switch (call.name()) {
      case SETS -> union(call);
      case "rollup" -> rollup(call);
      case "cube" -> cube(call);
      default -> List.of(members(key));
    };
  }

  private static List<List<SqlExpression>> union(Call call) {
    List<List<SqlExpression>> sets = new ArrayList<>();
    for (SqlExpression argument : arguments(call)) {
      sets.addAll(expand(argument));
      checkCount(sets.size(), call.span());
    }
    return sets;
  }

  private static List<List<SqlExpression>> rollup(Call call) {
    checkCount(call.arguments().size() + 1, call.span());
    List<List<SqlExpression>> sets = new ArrayList<>(List.of(List.of()));
    List<SqlExpression> prefix = new ArrayList<>();
    for (SqlExpression argument : arguments(call)) {
      prefix.addAll(members(argument));
      checkSize((long) sets.size() * prefix.size(), call.span());
      sets.add(List.copyOf(prefix));
    }
    return sets;
  }

  private static List<List<SqlExpression>> cube(Call call) {
    List<List<SqlExpression>> sets = List.of(new ArrayList<>());
    for (SqlExpression argument : arguments(call)) {
      sets = product(sets, List.of(List.of(), members(argument)), call.span());
    }
    return sets;
  }

  /** Every set on the left with every set on the right. The left sets may be changed. */
  private static List<List<SqlExpression>> product(
      List<List<SqlExpression>> left, List<List<SqlExpression>> right, Span span) {
    checkCount(left.size() * right.size(), span);
    List<List<SqlExpression>> sets = new ArrayList<>();
    long size = 0;
    for (List<SqlExpression> first : left) {
      for (List<SqlExpression> second : right) {
        List<SqlExpression> set = right.size() == 1 ? first : new ArrayList<>(first);
        set.addAll(second);
        sets.add(set);
        size += set.size();
        checkSize(size, span);
      }
    }
    return sets;
  }

  private static List<SqlExpression> members(SqlExpression key) {
    return key instanceof Row row && row.span().text().startsWith("(")
        ? row.values().stream().flatMap(value -> members(value).stream()).toList()
        : List.of(key);
  }

  private static List<SqlExpression> arguments(Call call) {
    if (call.arguments().isEmpty()) {
      throw SyntaxErrors.syntax("Syntax error: expected at least one grouping key", call.span());
    }
    return call.arguments();
  }

  private static void checkCount(int sets, Span span) {
    if (sets > SqlParser.MAX_GROUPING_SETS) {
      throw SyntaxErrors.limit(
          "GROUP BY makes more than " + SqlParser.MAX_GROUPING_SETS + " grouping sets", span);
    }
  }

  private static void checkSize(long keys, Span span) {
    if (keys > SqlParser.MAX_GROUPING_KEYS) {
      throw SyntaxErrors.limit(
          "The grouping sets hold more than " + SqlParser.MAX_GROUPING_KEYS + " keys in all", span);
    }
  }
}
