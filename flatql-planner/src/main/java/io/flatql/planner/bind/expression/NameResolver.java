package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.constant.Clock;
import io.flatql.planner.bind.scope.BindContext;
import io.flatql.planner.bind.scope.FromTable;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.ScopeColumn;
import io.flatql.planner.bind.typing.Structs;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a dotted name stands for. In each query, from the innermost outwards, it may be a
 * column of a named table, a column of any table, a select alias or a whole table's row. Column
 * names may hold dots themselves, so the longest one wins, and what is left over is a field of it.
 * An object of an index comes last.
 */
final class NameResolver {
  private final ExpressionBinder place;
  private final BindContext binding;
  private final List<Identifier> parts;
  private final String path;

  /** Why the name failed, if its beginning was found and the rest was not. */
  private @Nullable QueryException missingField;

  NameResolver(ExpressionBinder place, List<Identifier> parts) {
    this.place = place;
    this.binding = place.binding();
    this.parts = parts;
    this.path = Identifiers.dotted(parts);
  }

  Expr resolve(Span span) {
    boolean isClock = parts.size() == 1 && !parts.get(0).quoted() && Clock.isKeyword(path);
    return findLambdaParameter()
        .or(() -> outwards(this::find, span))
        .or(() -> isClock ? Clock.read(Identifiers.folded(path), binding.now) : Optional.empty())
        .or(() -> outwards(this::findObject, span))
        .orElseThrow(() -> missingField != null ? missingField : unknown(span));
  }

  /** The name as a member of a value. */
  Expr resolveIn(Expr owner) {
    return member(owner, path).orElseThrow(() -> Objects.requireNonNull(missingField));
  }

  /** The name as a column in the innermost FROM clause, or a field of one. */
  Optional<Expr> findColumn() {
    return findColumn(place.block().scope);
  }

  private Optional<Expr> findLambdaParameter() {
    Optional<Expr> parameter = follow(path, place.lambdas()::find);
    for (ExpressionBinder level = place.outer();
        level != null && parameter.isEmpty();
        level = level.outer()) {
      // This fails if a subquery names the parameter of a lambda round it.
      parameter = follow(path, level.lambdas().outOfReach()::find);
    }
    return parameter;
  }

  private Optional<Expr> outwards(Function<ExpressionBinder, Optional<Expr>> lookUp, Span span) {
    for (ExpressionBinder level = place; level != null; level = level.outer()) {
      Optional<Expr> found = lookUp.apply(level);
      if (found.isPresent()) {
        level.block().noteRead(found.get(), level.clause(), span);
        if (level.equals(place)) {
          return found;
        }
        place.block().noteOuterRead();
        // A subquery's plan is not rewritten later, so it must read the group's key from the start.
        return level.clause().followsGrouping()
            ? found.map(level.block().grouping::overKeys)
            : found;
      }
    }
    return Optional.empty();
  }

  private Optional<Expr> findObject(ExpressionBinder level) {
    return level.block().scope.objects().find(parts).map(ScopeColumn::value);
  }

  private Optional<Expr> find(ExpressionBinder level) {
    QueryBlock block = level.block();
    Optional<Expr> column = findColumn(block.scope);
    boolean aliasWins =
        level.clause() == ClauseKind.HAVING && column.filter(block.grouping::isKey).isEmpty();
    if (column.isPresent() && !aliasWins) {
      return column;
    }
    return follow(path, level::findAlias)
        .or(() -> column)
        .or(() -> findRow(block.scope))
        .or(() -> findQualifiedAlias(level))
        .or(() -> findInElement(block.scope));
  }

  /** {@code item.price} after {@code UNNEST(items) AS item}, which leaves the column unnamed. */
  private Optional<Expr> findInElement(Scope scope) {
    return parts.size() == 1
        ? Optional.empty()
        : scope
            .named(parts.get(0).text())
            .find("unnest")
            .map(ScopeColumn::value)
            .filter(element -> element.type() instanceof StructType)
            .flatMap(element -> member(element, Identifiers.dotted(afterQualifier())));
  }

  private Optional<Expr> findColumn(Scope scope) {
    Optional<Expr> qualified =
        parts.size() == 1
            ? Optional.empty()
            : findIn(scope.named(parts.get(0).text()), Identifiers.dotted(afterQualifier()));
    return qualified.or(() -> findIn(scope, path));
  }

  private Optional<Expr> findIn(Scope scope, String dotted) {
    return follow(dotted, name -> scope.find(name).map(ScopeColumn::value));
  }

  /** {@code alias.total} names the select alias even where a column is called the same. */
  private Optional<Expr> findQualifiedAlias(ExpressionBinder level) {
    return parts.size() > 1 && parts.get(0).text().equalsIgnoreCase("alias")
        ? follow(Identifiers.dotted(afterQualifier()), level::findAlias)
        : Optional.empty();
  }

  private Optional<Expr> findRow(Scope scope) {
    Scope table = scope.named(path);
    return table.tables().size() != 1
        ? Optional.empty()
        : Optional.of(
            Structs.pack(
                table.columnNames(), Items.map(table.columns(), ScopeColumn::value), binding));
  }

  private Optional<Expr> follow(String dotted, Function<String, Optional<Expr>> lookUp) {
    for (int end = dotted.length(); end >= 0; end = dotted.lastIndexOf('.', end - 1)) {
      Optional<Expr> start = lookUp.apply(dotted.substring(0, end));
      if (start.isPresent()) {
        return end == dotted.length() ? start : member(start.get(), dotted.substring(end + 1));
      }
    }
    return Optional.empty();
  }

  private Optional<Expr> member(Expr owner, String rest) {
    Optional<Expr> member =
        follow(rest, name -> Structs.field(owner, name, binding).map(ScopeColumn::value))
            .or(() -> binding.lineage.of(owner).flatMap(origin -> origin.subField(rest)))
            .or(
                () ->
                    binding
                        .lineage
                        .memberOf(owner)
                        .flatMap(nested -> nested.multiField(rest))
                        .map(multiField -> owner))
            .or(
                () ->
                    binding
                        .lineage
                        .memberOf(owner)
                        .filter(Lineage.Member::hasKeys)
                        .map(flattened -> key(owner, rest)));
    if (member.isEmpty() && missingField == null) {
      missingField = Structs.noSuchField(owner, rest);
    }
    return member;
  }

  /** A key of a flattened member, which a document may spell as objects or with dots. */
  private Expr key(Expr json, String key) {
    String escaped = key.replace("\\", "\\\\").replace("\"", "\\\"");
    List<Expr> spellings =
        Stream.of(escaped.replace(".", "\".\""), escaped)
            .distinct()
            .map(steps -> Literal.of("$.\"" + steps + "\""))
            .map(
                jsonPath ->
                    binding.functions.scalar(BuiltIn.JSON_EXTRACT_STRING, List.of(json, jsonPath)))
            .toList();
    return spellings.size() == 1 ? spellings.get(0) : new Coalesce(spellings);
  }

  private List<Identifier> afterQualifier() {
    return parts.subList(1, parts.size());
  }

  private QueryException unknown(Span span) {
    List<String> known = new ArrayList<>();
    for (ExpressionBinder level = place; level != null; level = level.outer()) {
      Scope scope = level.block().scope;
      Scope qualifier = scope.named(parts.get(0).text());
      if (parts.size() > 1 && !qualifier.tables().isEmpty()) {
        return unknownAmong(qualifiedNames(qualifier), span);
      }
      known.addAll(scope.columnNames());
      known.addAll(parts.size() > 1 ? qualifiedNames(scope) : level.visibleAliases());
    }
    return unknownAmong(known, span);
  }

  private QueryException unknownAmong(List<String> known, Span span) {
    String last = Identifiers.folded(parts.get(parts.size() - 1).text());
    if (FromTable.METADATA.contains(last)) {
      return new QueryException(
          ErrorCode.UNKNOWN_COLUMN,
          "Unknown column \"%s\": these rows do not come straight from an index. Select %s in the query that reads the index"
              .formatted(path, last),
          span);
    }
    String prefix = Identifiers.folded(path) + ".";
    Optional<String> leaf =
        known.stream().filter(name -> Identifiers.folded(name).startsWith(prefix)).findFirst();
    if (leaf.isPresent()) {
      return new QueryException(
          ErrorCode.UNKNOWN_COLUMN,
          "Unknown column \"%s\": only its leaves are columns here. Name one, as in %s, or all with %1$s.*"
              .formatted(path, leaf.get()),
          span);
    }
    QueryException unknown = BindErrors.unknownColumn(path, known, span);
    return parts.size() == 1 && span.text().startsWith("\"")
        ? unknown.adding("A string takes single quotes")
        : unknown;
  }

  private static List<String> qualifiedNames(Scope scope) {
    return scope.tables().stream()
        .flatMap(
            table -> table.columns().stream().map(column -> table.alias() + "." + column.name()))
        .toList();
  }
}
