package io.flatql.planner.parser;

import io.flatql.planner.expression.Frame.Exclusion;
import io.flatql.planner.syntax.CallClauses;
import io.flatql.planner.syntax.GroupBy;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.OrderItem;
import io.flatql.planner.syntax.QueryBody;
import io.flatql.planner.syntax.QueryBody.NamedWindow;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.syntax.SqlExpression.And;
import io.flatql.planner.syntax.SqlExpression.Between;
import io.flatql.planner.syntax.SqlExpression.BooleanLiteral;
import io.flatql.planner.syntax.SqlExpression.Call;
import io.flatql.planner.syntax.SqlExpression.Case;
import io.flatql.planner.syntax.SqlExpression.Cast;
import io.flatql.planner.syntax.SqlExpression.Comparison;
import io.flatql.planner.syntax.SqlExpression.ComparisonOperator;
import io.flatql.planner.syntax.SqlExpression.Exists;
import io.flatql.planner.syntax.SqlExpression.Field;
import io.flatql.planner.syntax.SqlExpression.InList;
import io.flatql.planner.syntax.SqlExpression.IsNull;
import io.flatql.planner.syntax.SqlExpression.Like;
import io.flatql.planner.syntax.SqlExpression.Name;
import io.flatql.planner.syntax.SqlExpression.NamedParameter;
import io.flatql.planner.syntax.SqlExpression.Not;
import io.flatql.planner.syntax.SqlExpression.NullLiteral;
import io.flatql.planner.syntax.SqlExpression.NumberLiteral;
import io.flatql.planner.syntax.SqlExpression.Or;
import io.flatql.planner.syntax.SqlExpression.PositionalParameter;
import io.flatql.planner.syntax.SqlExpression.Quantified;
import io.flatql.planner.syntax.SqlExpression.Row;
import io.flatql.planner.syntax.SqlExpression.Star;
import io.flatql.planner.syntax.SqlExpression.StringLiteral;
import io.flatql.planner.syntax.SqlExpression.Struct;
import io.flatql.planner.syntax.SqlExpression.Subquery;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.SqlQuery.CommonTable;
import io.flatql.planner.syntax.SqlStatement;
import io.flatql.planner.syntax.SqlTable;
import io.flatql.planner.syntax.SqlTable.Criteria;
import io.flatql.planner.syntax.TypeName;
import io.flatql.planner.syntax.WindowSpec;
import io.flatql.planner.syntax.WindowSpec.Bound;
import io.flatql.planner.syntax.WindowSpec.Frame;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints a syntax tree as SQL with every operation in parentheses, so that its shape shows. */
final class SqlPrinter {
  private static final Map<ComparisonOperator, String> COMPARISONS =
      Map.of(
          ComparisonOperator.EQUAL, "=",
          ComparisonOperator.NOT_EQUAL, "<>",
          ComparisonOperator.LESS, "<",
          ComparisonOperator.LESS_OR_EQUAL, "<=",
          ComparisonOperator.GREATER, ">",
          ComparisonOperator.GREATER_OR_EQUAL, ">=",
          ComparisonOperator.DISTINCT, "IS DISTINCT FROM",
          ComparisonOperator.NOT_DISTINCT, "IS NOT DISTINCT FROM");

  private SqlPrinter() {}

  static String print(SqlStatement statement) {
    if (statement instanceof SqlStatement.Explain explain) {
      return "EXPLAIN " + flag(explain.analyze(), "ANALYZE ") + print(explain.query());
    } else if (statement instanceof SqlStatement.ShowTables show) {
      return "SHOW TABLES" + optional(" LIKE ", show.likePattern(), SqlPrinter::string);
    } else if (statement instanceof SqlStatement.DescribeTable describe) {
      return "DESCRIBE " + name(describe.table());
    } else if (statement instanceof SqlStatement.DescribeQuery describe) {
      return "DESCRIBE " + print(describe.query());
    }
    SqlQuery query = (SqlQuery) statement;
    boolean recursive = query.with().stream().anyMatch(CommonTable::recursive);
    return list("WITH " + flag(recursive, "RECURSIVE "), query.with(), SqlPrinter::commonTable, " ")
        + (query.body() instanceof SqlQuery ? operand(query.body()) : body(query.body()))
        + list(" ORDER BY ", query.orderBy(), SqlPrinter::orderItem, "")
        + optional(" LIMIT ", query.limit(), SqlPrinter::expression)
        + optional(" OFFSET ", query.offset(), SqlPrinter::expression);
  }

  private static String commonTable(CommonTable table) {
    return name(table.name()) + names(table.columns()) + " AS " + operand(table.query());
  }

  private static String operand(QueryBody body) {
    return "(" + body(body) + ")";
  }

  private static String body(QueryBody body) {
    if (body instanceof SqlQuery query) {
      return print(query);
    } else if (body instanceof QueryBody.Values values) {
      return list("VALUES ", values.rows(), SqlPrinter::tuple, "");
    } else if (body instanceof QueryBody.SetOperation set) {
      String words = set.operator() + flag(set.all(), " ALL") + flag(set.byName(), " BY NAME");
      return operand(set.left()) + " " + words + " " + operand(set.right());
    }
    QueryBody.Select select = (QueryBody.Select) body;
    return "SELECT "
        + flag(select.distinct(), "DISTINCT ")
        + list("ON (", select.distinctOn(), SqlPrinter::expression, ") ")
        + list("", select.items(), SqlPrinter::selectItem, "")
        + optional(" FROM ", select.from(), SqlPrinter::table)
        + optional(" WHERE ", select.where(), SqlPrinter::expression)
        + optional(" GROUP BY ", select.groupBy(), SqlPrinter::groupBy)
        + optional(" HAVING ", select.having(), SqlPrinter::expression)
        + list(" WINDOW ", select.windows(), SqlPrinter::namedWindow, "")
        + optional(" QUALIFY ", select.qualify(), SqlPrinter::expression);
  }

  private static String groupBy(GroupBy groupBy) {
    return groupBy instanceof GroupBy.Sets sets
        ? list("GROUPING SETS (", sets.sets(), SqlPrinter::tuple, ")")
        : "ALL";
  }

  private static String table(SqlTable table) {
    if (table instanceof SqlTable.Named named) {
      return name(named.name());
    } else if (table instanceof SqlTable.Derived derived) {
      return operand(derived.query());
    } else if (table instanceof SqlTable.Function call) {
      return call.name()
          + tuple(call.arguments())
          + flag(call.withOrdinality(), " WITH ORDINALITY");
    } else if (table instanceof SqlTable.Aliased aliased) {
      return table(aliased.table()) + " AS " + name(aliased.alias()) + names(aliased.columns());
    }
    SqlTable.Join join = (SqlTable.Join) table;
    boolean cross = join.criteria() instanceof Criteria.None && !join.asOf();
    return "("
        + table(join.left())
        + flag(join.criteria() instanceof Criteria.Natural, " NATURAL")
        + flag(join.asOf(), " ASOF")
        + (cross ? " CROSS" : " " + join.kind())
        + " JOIN "
        + table(join.right())
        + optional(" MATCH_CONDITION ", join.matchCondition(), SqlPrinter::expression)
        + (join.criteria() instanceof Criteria.On on ? " ON " + expression(on.condition()) : "")
        + (join.criteria() instanceof Criteria.Using using
            ? " USING " + names(using.columns())
            : "")
        + ")";
  }

  static String selectItem(SelectItem item) {
    return expression(item.expression()) + optional(" AS ", item.alias(), SqlPrinter::name);
  }

  static String orderItem(OrderItem item) {
    return expression(item.expression())
        + flag(item.descending(), " DESC")
        + flag(item.nullsFirst(), " NULLS FIRST");
  }

  static String expression(SqlExpression node) {
    if (node instanceof NullLiteral) {
      return "NULL";
    } else if (node instanceof BooleanLiteral literal) {
      return literal.value() ? "TRUE" : "FALSE";
    } else if (node instanceof NumberLiteral literal) {
      return literal.text();
    } else if (node instanceof StringLiteral literal) {
      return string(literal.value());
    } else if (node instanceof PositionalParameter parameter) {
      return "$" + (parameter.index() + 1);
    } else if (node instanceof NamedParameter parameter) {
      return "$" + parameter.name();
    } else if (node instanceof Name name) {
      return name.parts().stream().map(SqlPrinter::name).collect(Collectors.joining("."));
    } else if (node instanceof Star star) {
      return star(star);
    } else if (node instanceof Call call) {
      return call(call);
    } else if (node instanceof Subquery subquery) {
      return operand(subquery.query());
    } else if (node instanceof Case choice) {
      return caseOf(choice);
    } else if (node instanceof Cast cast) {
      String inside = expression(cast.operand()) + " AS " + type(cast.type());
      return flag(cast.lenient(), "TRY_") + "CAST(" + inside + ")";
    } else if (node instanceof Row row) {
      return "row" + tuple(row.values());
    } else if (node instanceof Struct struct) {
      return "{" + pairs(struct.names(), ": ", struct.values(), SqlPrinter::expression) + "}";
    } else if (node instanceof Field field) {
      return "(" + expression(field.operand()) + ")." + name(field.field());
    }
    return "(" + predicate(node) + ")";
  }

  private static String predicate(SqlExpression node) {
    if (node instanceof And and) {
      return join(and.operands(), " AND ");
    } else if (node instanceof Or or) {
      return join(or.operands(), " OR ");
    } else if (node instanceof Not not) {
      return "NOT " + expression(not.operand());
    } else if (node instanceof Comparison comparison) {
      String operator = " " + COMPARISONS.get(comparison.operator()) + " ";
      return join(List.of(comparison.left(), comparison.right()), operator);
    } else if (node instanceof IsNull test) {
      return expression(test.operand()) + " IS NULL";
    } else if (node instanceof Between range) {
      return expression(range.operand())
          + " BETWEEN "
          + join(List.of(range.low(), range.high()), " AND ");
    } else if (node instanceof Like like) {
      String operator = " " + like.kind().name().replace('_', ' ') + " ";
      return join(List.of(like.operand(), like.pattern()), operator)
          + optional(" ESCAPE ", like.escape(), SqlPrinter::expression);
    } else if (node instanceof InList in) {
      return expression(in.operand()) + " IN " + tuple(in.values());
    } else if (node instanceof Quantified test) {
      String words = " " + COMPARISONS.get(test.operator()) + (test.all() ? " ALL " : " ANY ");
      return expression(test.operand()) + words + operand(test.query());
    }
    if (node instanceof SqlExpression.Lambda lambda) {
      return "lambda "
          + lambda.parameters().stream().map(SqlPrinter::name).collect(Collectors.joining(", "))
          + ": "
          + expression(lambda.body());
    }
    if (node instanceof SqlExpression.ListSubquery list) {
      return "ARRAY" + operand(list.query());
    }
    return "EXISTS " + operand(((Exists) node).query());
  }

  private static String star(Star star) {
    return star.qualifier().stream().map(part -> name(part) + ".").collect(Collectors.joining())
        + "*"
        + list(" EXCLUDE (", star.exclude(), SqlPrinter::expression, ")")
        + list(" REPLACE (", star.replace(), entry -> as(entry.expression(), entry.column()), ")")
        + list(" RENAME (", star.rename(), entry -> as(entry.column(), entry.name()), ")");
  }

  private static String as(SqlExpression expression, Identifier name) {
    return selectItem(new SelectItem(expression, name));
  }

  private static String call(Call call) {
    if (call.name().startsWith("[")) {
      List<SqlExpression> arguments = call.arguments();
      return join(arguments.subList(0, 1), "")
          + "["
          + join(arguments.subList(1, arguments.size()), ":")
          + "]";
    }
    if (!Character.isLetter(call.name().charAt(0))) {
      String prefix = flag(call.arguments().size() == 1, call.name() + " ");
      return "(" + prefix + join(call.arguments(), " " + call.name() + " ") + ")";
    }
    CallClauses clauses = call.clauses();
    return call.name()
        + "("
        + flag(clauses.distinct(), "DISTINCT ")
        + join(call.arguments(), ", ")
        + list(" ORDER BY ", clauses.orderBy(), SqlPrinter::orderItem, "")
        + flag(clauses.ignoreNulls(), " IGNORE NULLS")
        + ")"
        + list(" WITHIN GROUP (ORDER BY ", clauses.withinGroup(), SqlPrinter::orderItem, ")")
        + optional(" FILTER ", clauses.filter(), filter -> "(" + expression(filter) + ")")
        + optional(" OVER ", clauses.over(), SqlPrinter::window);
  }

  private static String caseOf(Case choice) {
    return "CASE"
        + optional(" ", choice.operand(), SqlPrinter::expression)
        + choice.branches().stream()
            .map(when -> " WHEN " + join(List.of(when.condition(), when.result()), " THEN "))
            .collect(Collectors.joining())
        + optional(" ELSE ", choice.otherwise(), SqlPrinter::expression)
        + " END";
  }

  private static String namedWindow(NamedWindow window) {
    return name(window.name()) + " AS " + window(window.window());
  }

  private static String window(WindowSpec window) {
    String parts =
        optional("", window.base(), SqlPrinter::name)
            + list(" PARTITION BY ", window.partitionBy(), SqlPrinter::expression, "")
            + list(" ORDER BY ", window.orderBy(), SqlPrinter::orderItem, "")
            + optional(" ", window.frame(), SqlPrinter::frame);
    return "(" + parts.strip() + ")";
  }

  private static String frame(Frame frame) {
    String exclusion = " EXCLUDE " + frame.exclusion().name().replace('_', ' ');
    return frame.unit()
        + " BETWEEN "
        + bound(frame.start())
        + " AND "
        + bound(frame.end())
        + flag(frame.exclusion() != Exclusion.NO_OTHERS, exclusion);
  }

  private static String bound(Bound bound) {
    return optional("", bound.offset(), offset -> expression(offset) + " ")
        + bound.kind().name().replace('_', ' ');
  }

  private static String type(TypeName type) {
    if (type instanceof TypeName.ListOf list) {
      return type(list.element()) + "[]";
    } else if (type instanceof TypeName.StructOf struct) {
      return "STRUCT(" + pairs(struct.names(), " ", struct.types(), SqlPrinter::type) + ")";
    }
    TypeName.Simple simple = (TypeName.Simple) type;
    return simple.name() + list("(", simple.arguments(), String::valueOf, ")");
  }

  private static String name(Identifier name) {
    return name.quoted() ? '"' + name.text().replace("\"", "\"\"") + '"' : name.text();
  }

  private static String names(List<Identifier> names) {
    return list("(", names, SqlPrinter::name, ")");
  }

  private static String string(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  private static String tuple(List<SqlExpression> values) {
    return "(" + join(values, ", ") + ")";
  }

  private static String join(List<SqlExpression> operands, String separator) {
    return operands.stream().map(SqlPrinter::expression).collect(Collectors.joining(separator));
  }

  private static <T> String pairs(
      List<Identifier> names, String between, List<T> values, Function<T, String> printer) {
    Iterator<T> rest = values.iterator();
    return list("", names, name -> name(name) + between + printer.apply(rest.next()), "");
  }

  private static <T> String list(
      String before, List<T> items, Function<T, String> printer, String after) {
    return items.isEmpty()
        ? ""
        : items.stream().map(printer).collect(Collectors.joining(", ", before, after));
  }

  private static <T> String optional(String before, @Nullable T item, Function<T, String> printer) {
    return item == null ? "" : before + printer.apply(item);
  }

  private static String flag(boolean present, String words) {
    return present ? words : "";
  }
}
