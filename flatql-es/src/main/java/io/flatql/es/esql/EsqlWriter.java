package io.flatql.es.esql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.flatql.planner.esql.EsqlExpr;
import io.flatql.planner.esql.UntranslatableException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes the text of a query and collects its parameters. */
final class EsqlWriter {
  private static final int MOST_CHARACTERS = 100_000;

  /** A node parses and plans by recursion, and some versions do not survive a full stack. */
  private static final int MOST_DEPTH = 80;

  private final StringBuilder text = new StringBuilder();
  private final ArrayNode parameters = JsonNodeFactory.instance.arrayNode();

  EsqlWriter(String table, List<String> metadata, List<EsqlCommand> commands) {
    text.append("FROM ").append(quoted(table));
    if (!metadata.isEmpty()) {
      text.append(" METADATA ").append(String.join(", ", metadata));
    }
    commands.forEach(this::write);
  }

  String text() {
    return text.toString();
  }

  ArrayNode parameters() {
    return parameters;
  }

  private void write(EsqlCommand command) {
    text.append(" | ");
    if (command instanceof EsqlCommand.Where where) {
      text.append("WHERE ");
      write(where.condition(), 0);
    } else if (command instanceof EsqlCommand.Eval eval) {
      assign("EVAL ", eval.columns(), value -> write(value, 0));
    } else if (command instanceof EsqlCommand.Stats stats) {
      assign("STATS ", stats.measures(), this::write);
      assign(stats.keys().isEmpty() ? "" : " BY ", stats.keys(), key -> write(key, 0));
    } else if (command instanceof EsqlCommand.Expand expand) {
      text.append("MV_EXPAND ");
      name(expand.column());
    } else if (command instanceof EsqlCommand.Sort sort) {
      text.append("SORT ");
      join(sort.order(), ", ", this::write);
    } else if (command instanceof EsqlCommand.Limit limit) {
      text.append("LIMIT ").append(limit.count());
    } else {
      text.append("KEEP ");
      join(((EsqlCommand.Keep) command).columns(), ", ", this::name);
    }
  }

  private void write(EsqlCommand.Measure measure) {
    write(EsqlExpr.call(measure.function(), measure.argument()), 0);
    if (measure.condition().isPresent()) {
      text.append(" WHERE ");
      write(measure.condition().get(), 0);
    }
  }

  private void write(EsqlCommand.Order order) {
    name(order.column());
    text.append(order.descending() ? " DESC" : " ASC");
    text.append(order.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  private void write(EsqlExpr expr, int depth) {
    if (depth > MOST_DEPTH || text.length() > MOST_CHARACTERS) {
      throw new UntranslatableException("the query would be too large for ES|QL");
    }
    if (expr instanceof EsqlExpr.Name name) {
      name(name.name());
    } else if (expr instanceof EsqlExpr.Parameter parameter) {
      text.append('?');
      parameters.add(json(parameter.value()));
    } else if (expr instanceof EsqlExpr.Token token) {
      text.append(token.text());
    } else if (expr instanceof EsqlExpr.Invocation call) {
      text.append(call.function());
      list(call.arguments(), depth);
    } else if (expr instanceof EsqlExpr.Infix infix) {
      // The parser nests a chain of operators as deep as it is long.
      int inner = depth + infix.operands().size() - 1;
      join(infix.operands(), " " + infix.operator() + " ", each -> operand(each, inner));
    } else if (expr instanceof EsqlExpr.Negation negation) {
      text.append("NOT ");
      operand(negation.operand(), depth + 1);
    } else if (expr instanceof EsqlExpr.NullTest test) {
      operand(test.operand(), depth + 1);
      text.append(" IS NULL");
    } else if (expr instanceof EsqlExpr.Membership test) {
      operand(test.operand(), depth + 1);
      text.append(" IN ");
      list(test.candidates(), depth);
    } else {
      EsqlExpr.WildcardMatch match = (EsqlExpr.WildcardMatch) expr;
      operand(match.operand(), depth + 1);
      text.append(" LIKE ").append(quoted(match.pattern()));
    }
  }

  private void operand(EsqlExpr expr, int depth) {
    if (expr instanceof EsqlExpr.Invocation || expr.children().isEmpty()) {
      write(expr, depth);
    } else {
      list(List.of(expr), depth - 1);
    }
  }

  private void list(List<EsqlExpr> items, int depth) {
    text.append('(');
    join(items, ", ", item -> write(item, depth + 1));
    text.append(')');
  }

  private <T> void assign(String keyword, Map<String, T> columns, Consumer<T> writer) {
    text.append(keyword);
    join(
        columns.entrySet(),
        ", ",
        column -> {
          if (!(column.getValue() instanceof EsqlExpr.Name same
              && same.name().equals(column.getKey()))) {
            name(column.getKey());
            text.append(" = ");
          }
          writer.accept(column.getValue());
        });
  }

  private <T> void join(Collection<T> items, String separator, Consumer<T> writer) {
    String before = "";
    for (T item : items) {
      text.append(before);
      writer.accept(item);
      before = separator;
    }
  }

  private void name(String name) {
    text.append('`').append(name.replace("`", "``")).append('`');
  }

  private static JsonNode json(Object value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value instanceof Double real) {
      return nodes.numberNode(real);
    } else if (value instanceof Number whole) {
      return nodes.numberNode(whole.longValue());
    }
    return value instanceof Boolean truth
        ? nodes.booleanNode(truth)
        : nodes.textNode((String) value);
  }

  private static String quoted(String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }
}
