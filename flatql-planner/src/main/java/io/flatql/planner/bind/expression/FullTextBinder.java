package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Binding;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ScalarType;
import java.util.List;
import java.util.regex.Pattern;

/** Binds MATCH, MATCH_PHRASE and QUERY_STRING, each to a BOOLEAN column of a table's scan. */
public final class FullTextBinder {
  private static final Pattern NAMED_FIELD = Pattern.compile("(?<![\\w.@])([\\w.@]++):");

  private FullTextBinder() {}

  static Expr match(SqlExpression.Call call, ExpressionBinder place, boolean phrase) {
    BindErrors.checkArgumentCount(call, 2);
    Expr value = place.bind(call.arguments().get(0));
    String words = text(call.arguments().get(1), place);
    Lineage lineage = place.binding().lineage;
    Lineage.Origin field = lineage.of(value).orElse(null);
    if (field != null) {
      return ask(field.source(), new SourcePredicate.Match(field.column(), words, phrase));
    }
    Lineage.Member member = lineage.memberOf(value).orElse(null);
    Lineage.Position position = lineage.positionOf(value).orElse(null);
    if (member == null || position == null) {
      throw BindErrors.invalid(
          "The first argument of "
              + call.name()
              + " must be one field of an index, without single quotes, or a member of a nested"
              + " field that this FROM clause unnests",
          call.span());
    }
    SourcePredicate.MemberMatch match =
        new SourcePredicate.MemberMatch(
            position.list().column(), searchedName(member, call.arguments().get(0)), words, phrase);
    return matchObject(match, position, place.binding());
  }

  /** A multi-field is bound to its parent's value, but is searched under its own name. */
  private static String searchedName(Lineage.Member member, SqlExpression written) {
    String last =
        written instanceof SqlExpression.Name name
            ? name.parts().get(name.parts().size() - 1).text()
            : "";
    return member.name() + member.multiField(last).map(multiField -> "." + multiField).orElse("");
  }

  /**
   * The first term narrows the search and scores the document, and the second picks its objects.
   */
  private static Expr matchObject(
      SourcePredicate.MemberMatch match, Lineage.Position position, Binding binding) {
    TableSource source = position.list().source();
    Expr someObject = ask(source, match);
    Expr matching = source.column(source.table().matchingObjects(match)).orElseThrow();
    Expr thisObject =
        binding.functions.scalar(BuiltIn.LIST_CONTAINS, List.of(matching, position.ordinal()));
    return Exprs.and(List.of(someObject, new Coalesce(List.of(thisObject, Literal.FALSE))));
  }

  /** {@code QUERY_STRING([table,] 'query')}. */
  static Expr queryString(SqlExpression.Call call, ExpressionBinder place) {
    List<SqlExpression> arguments = call.arguments();
    Scope scope = place.block().scope;
    if (arguments.size() == 2 && arguments.get(0) instanceof SqlExpression.Name table) {
      scope = scope.named(Identifiers.dotted(table.parts()));
    } else {
      BindErrors.checkArgumentCount(call, 1);
    }
    String query = text(arguments.get(arguments.size() - 1), place);
    List<TableSource> sources = scope.sources();
    if (sources.size() > 1) {
      sources = sources.stream().filter(source -> hasFieldsOf(query, source.table())).toList();
    }
    if (sources.size() != 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "It is unclear which index QUERY_STRING searches. Name its alias first, as in"
              + " QUERY_STRING(alias, 'query')");
    }
    Expr predicate = ask(sources.get(0), new SourcePredicate.QueryString(query));
    place.block().noteRead(predicate, place.clause(), call.span());
    return predicate;
  }

  private static boolean hasFieldsOf(String query, Table table) {
    String outsidePhrases = query.replaceAll("\"[^\"]*\"|[\\[{][^\\[\\]{}]*[\\]}]", " ");
    return NAMED_FIELD
        .matcher(outsidePhrases)
        .results()
        .map(field -> field.group(1))
        .allMatch(field -> field.equals("_exists_") || table.column(field).isPresent());
  }

  public static Expr ask(TableSource source, SourcePredicate predicate) {
    return source
        .predicate(predicate)
        .orElseThrow(
            () ->
                BindErrors.invalid(
                    predicate
                        + " cannot search rows that were grouped or made distinct. Move it into the"
                        + " query that reads the index",
                    Span.NONE));
  }

  private static String text(SqlExpression argument, ExpressionBinder place) {
    Expr value = place.bind(argument);
    if (Exprs.isConstant(value)) {
      Expr asText = Coercions.explicitCast(value, ScalarType.VARCHAR, false);
      if (place.binding().functions.evaluate(asText).value() instanceof String text) {
        return text;
      }
    }
    throw BindErrors.invalid(
        "The text to search for must be a constant or a parameter, and not NULL", argument.span());
  }
}
