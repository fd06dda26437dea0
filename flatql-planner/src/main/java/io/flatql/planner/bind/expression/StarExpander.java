package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Spells out a star, with its EXCLUDE, REPLACE and RENAME. */
public final class StarExpander {
  private final QueryBlock block;
  private final SqlExpression.Star star;

  public StarExpander(QueryBlock block, SqlExpression.Star star) {
    this.block = block;
    this.star = star;
  }

  /** The items for a star, or for one whose names are filtered: {@code * NOT LIKE 'tmp%'}. */
  public static Optional<List<SelectList.Item>> expand(SqlExpression expression, QueryBlock block) {
    if (expression instanceof SqlExpression.Star star) {
      return Optional.of(new StarExpander(block, star).expand());
    }
    SqlExpression test = expression instanceof SqlExpression.Not not ? not.operand() : expression;
    if (test instanceof SqlExpression.Like like
        && like.operand() instanceof SqlExpression.Star star) {
      Literal wanted = expression instanceof SqlExpression.Not ? Literal.FALSE : Literal.TRUE;
      return Optional.of(
          new StarExpander(block, star)
              .expand().stream()
                  .filter(item -> matches(item.name(), like, block.environment).equals(wanted))
                  .toList());
    }
    return Optional.empty();
  }

  private static Literal matches(String name, SqlExpression.Like like, Environment environment) {
    SqlExpression text = new SqlExpression.StringLiteral(name, like.span());
    Expr test =
        new QueryBlock(environment, Scope.EMPTY)
            .in(ClauseKind.FROM)
            .bind(
                new SqlExpression.Like(
                    like.kind(), text, like.pattern(), like.escape(), like.span()));
    if (!Exprs.isConstant(test)) {
      throw BindErrors.invalid("A pattern for column names must be a constant", like.span());
    }
    return environment.binding().functions.evaluate(test);
  }

  /** A USING column stands where the first of its sides does that is not excluded. */
  public List<SelectList.Item> expand() {
    List<ScopeColumn> columns = columns();
    Map<ScopeColumn, SelectList.Item> items = new LinkedHashMap<>();
    for (ScopeColumn column : columns) {
      items.put(
          column,
          new SelectList.Item(
              column.name(), SelectList.Naming.COLUMN, place -> read(shown(column), place)));
    }
    for (SqlExpression.Name name : star.exclude()) {
      List<ScopeColumn> leaves = leaves(columns, Identifiers.dotted(name.parts()));
      boolean isObject = !leaves.isEmpty() && block.scope.find(name.parts()).isEmpty();
      (isObject ? leaves : matching(name.parts(), columns)).forEach(items::remove);
    }
    for (SqlExpression.Replacement replacement : star.replace()) {
      SelectList.Item item =
          new SelectList.Item(
              replacement.column().text(),
              SelectList.Naming.ALIAS,
              place -> place.bind(replacement.expression()));
      List<ScopeColumn> replaced = matching(List.of(replacement.column()), columns);
      items.replace(replaced.get(0), item);
      replaced.subList(1, replaced.size()).forEach(items::remove);
    }
    for (SqlExpression.Renaming renaming : star.rename()) {
      String name = renaming.name().text();
      for (ScopeColumn column : matching(renaming.column().parts(), columns)) {
        items.computeIfPresent(
            column,
            (same, item) -> new SelectList.Item(name, SelectList.Naming.ALIAS, item.value()));
      }
    }
    Map<ScopeColumn, SelectList.Item> once = new LinkedHashMap<>();
    items.forEach((column, item) -> once.putIfAbsent(shown(column), item));
    return List.copyOf(once.values());
  }

  private ScopeColumn shown(ScopeColumn column) {
    return star.qualifier().isEmpty() ? block.scope.unqualified(column) : column;
  }

  private Expr read(ScopeColumn column, ExpressionBinder place) {
    Expr value = column.value();
    block.noteRead(value, place.clause(), star.span());
    return value;
  }

  private List<ScopeColumn> columns() {
    List<Identifier> qualifier = star.qualifier();
    if (qualifier.isEmpty()) {
      if (block.scope.tables().isEmpty()) {
        throw BindErrors.invalid("SELECT * needs a FROM clause", star.span());
      }
      return block.scope.tables().stream().flatMap(table -> table.columns().stream()).toList();
    }
    String path = Identifiers.dotted(qualifier);
    for (ExpressionBinder level = block.in(ClauseKind.SELECT);
        level != null;
        level = level.outer()) {
      Scope table = level.block().scope.named(path);
      if (!table.tables().isEmpty()) {
        return table.columns();
      }
    }
    List<ScopeColumn> members = members(qualifier);
    if (members.isEmpty()) {
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_TABLE, "table", path, block.scope.aliases(), star.span());
    }
    return members;
  }

  /** The fields of a struct, or the leaves of a mapped object. */
  private List<ScopeColumn> members(List<Identifier> owner) {
    Optional<Expr> struct = new NameResolver(block.in(ClauseKind.SELECT), owner).findColumn();
    if (struct.isPresent()) {
      return Structs.fields(struct.get(), block.environment.binding());
    }
    Scope table = block.scope.named(owner.get(0).text());
    return table.tables().isEmpty()
        ? leaves(block.scope.columns(), Identifiers.dotted(owner))
        : leaves(table.columns(), Identifiers.dotted(owner.subList(1, owner.size())));
  }

  private static List<ScopeColumn> leaves(List<ScopeColumn> columns, String object) {
    String prefix = Identifiers.folded(object) + ".";
    return columns.stream()
        .filter(column -> Identifiers.folded(column.name()).startsWith(prefix))
        .toList();
  }

  /** The columns that a name in one of the star's lists stands for. */
  private List<ScopeColumn> matching(List<Identifier> name, List<ScopeColumn> columns) {
    String path = Identifiers.dotted(name);
    List<String> names = Items.map(columns, ScopeColumn::name);
    Predicate<String> isMeant = names.contains(path) ? path::equals : path::equalsIgnoreCase;
    List<ScopeColumn> found =
        columns.stream().filter(column -> isMeant.test(column.name())).toList();
    if (found.isEmpty()) {
      found = block.scope.find(name).stream().filter(columns::contains).toList();
    }
    if (found.isEmpty()) {
      throw BindErrors.unknownColumn(path, names, name.get(0).span());
    }
    return found;
  }
}
