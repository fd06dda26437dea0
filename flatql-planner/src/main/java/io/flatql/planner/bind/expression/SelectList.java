package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.check.StatementLimits;
import io.flatql.planner.bind.constant.NumberLiterals;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SelectItem;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** The items of a select list, with every star spelled out. */
public final class SelectList {
  private final List<Item> items = new ArrayList<>();
  private final Map<Integer, Symbol> groupKeys = new HashMap<>();
  private final Map<String, Integer> positionsByText = new HashMap<>();

  /**
   * One column of the result.
   *
   * @param value binds it afresh at each use, since each may stand in another clause
   */
  public record Item(String name, Naming naming, Function<ExpressionBinder, Expr> value) {}

  /** Where an item's name comes from. */
  enum Naming {
    ALIAS,
    COLUMN,
    EXPRESSION
  }

  public void add(SelectItem item, QueryBlock block) {
    SqlExpression expression = item.expression();
    Optional<List<Item>> expanded =
        BindErrors.at(
            expression.span(),
            () -> StarExpander.expand(expression, block).or(() -> fields(expression, block)));
    if (expanded.isPresent()) {
      items.addAll(expanded.get());
      return;
    }
    positionsByText.putIfAbsent(expression.span().text(), items.size());
    if (item.alias() != null) {
      items.add(new Item(item.alias().text(), Naming.ALIAS, place -> place.bind(expression)));
    } else if (expression instanceof SqlExpression.Name name) {
      items.add(new Item(columnName(name, block), Naming.COLUMN, place -> place.bind(name)));
    } else {
      items.add(
          new Item(ResultNames.of(expression), Naming.EXPRESSION, place -> place.bind(expression)));
    }
  }

  public int size() {
    return items.size();
  }

  public List<String> names() {
    return Items.map(items, Item::name);
  }

  /** The value of an item at some place, from which it can name the items before it. */
  public Expr bind(int index, ExpressionBinder place) {
    Symbol key = groupKeys.get(index);
    return key != null && place.clause().followsGrouping()
        ? key
        : items.get(index).value().apply(place.seeing(index));
  }

  /** Notes that GROUP BY names an item by its alias or position. */
  public void setGroupKey(int index, Symbol key) {
    groupKeys.put(index, key);
  }

  /** The last item with the alias that the place can see, or -1. Groups see all their keys. */
  int indexOfAlias(String alias, ExpressionBinder place) {
    return lastIndexOf(
        alias,
        i ->
            items.get(i).naming() == Naming.ALIAS
                && (i < place.visibleItems()
                    || (groupKeys.containsKey(i) && place.clause().followsGrouping())));
  }

  /** The item that a bare name in ORDER BY stands for, or -1. */
  public int indexOfOutput(String name) {
    return lastIndexOf(name, i -> items.get(i).naming() != Naming.EXPRESSION);
  }

  /** The item that is written exactly as the expression is, and so means the same; or -1. */
  public int indexOfText(SqlExpression expression) {
    String text = expression.span().text();
    return text.isEmpty() || text.contains("?") ? -1 : positionsByText.getOrDefault(text, -1);
  }

  List<String> aliases(int visible) {
    return items.stream()
        .limit(visible)
        .filter(item -> item.naming() == Naming.ALIAS)
        .map(Item::name)
        .toList();
  }

  /** The position, from 0, that an integer in ORDER BY or GROUP BY stands for; otherwise -1. */
  public static int ordinal(SqlExpression expression, int size) {
    if (!(expression instanceof SqlExpression.NumberLiteral number)) {
      return -1;
    }
    Literal literal = NumberLiterals.parse(number.text());
    if (!literal.type().isInteger() || number.span().text().startsWith("+")) {
      return -1;
    }
    if (literal.value() instanceof Integer position && position >= 1 && position <= size) {
      return position - 1;
    }
    throw BindErrors.invalid(
        "There is no column " + number.text() + ": they are numbered from 1 to " + size,
        number.span());
  }

  /** The name if the expression is a name of one part. */
  public static Optional<String> bareName(SqlExpression expression) {
    return expression instanceof SqlExpression.Name name && name.parts().size() == 1
        ? Optional.of(name.parts().get(0).text())
        : Optional.empty();
  }

  /** An item for each field, if the expression is UNNEST of a struct. */
  private Optional<List<Item>> fields(SqlExpression expression, QueryBlock block) {
    if (!(expression instanceof SqlExpression.Call call)
        || !SpecialForm.UNNEST.isCalledBy(call)
        || call.arguments().size() != 1) {
      return Optional.empty();
    }
    SqlExpression operand = call.arguments().get(0);
    // Only the type is wanted yet, so what the operand holds is collected in a block of its own.
    QueryBlock trial = new QueryBlock(block.environment, block.scope);
    trial.selectList.items.addAll(items);
    StatementLimits limits = block.environment.binding().limits;
    if (!(limits.again(() -> trial.in(ClauseKind.SELECT).bind(operand)).type()
        instanceof StructType struct)) {
      return Optional.empty();
    }
    return Optional.of(
        struct.fields().stream()
            .map(
                field -> new SqlExpression.Field(operand, Identifier.of(field.name()), call.span()))
            .map(field -> new Item(field.field().text(), Naming.COLUMN, place -> place.bind(field)))
            .toList());
  }

  private int lastIndexOf(String name, IntPredicate counts) {
    int found = -1;
    for (int i = items.size() - 1; i >= 0; i--) {
      Item item = items.get(i);
      if (item.name().equalsIgnoreCase(name) && counts.test(i)) {
        if (item.name().equals(name)) {
          return i;
        }
        found = Math.max(found, i);
      }
    }
    return found;
  }

  /** A column keeps its own spelling, dots and all; a field of a struct goes by its last part. */
  private static String columnName(SqlExpression.Name name, QueryBlock block) {
    List<Identifier> parts = name.parts();
    return BindErrors.at(name.span(), () -> block.scope.find(parts))
        .map(ScopeColumn::name)
        .orElse(parts.get(parts.size() - 1).text());
  }
}
