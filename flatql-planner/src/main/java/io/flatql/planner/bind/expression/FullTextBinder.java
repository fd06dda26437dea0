package io.flatql.planner.bind.expression;

import io.flatql.planner.bind.check.BindErrors;
import io.flatql.planner.bind.scope.Lineage;
import io.flatql.planner.bind.scope.Scope;
import io.flatql.planner.bind.scope.TableSource;
import io.flatql.planner.catalog.SourcePredicate;
import io.flatql.planner.catalog.SourcePredicate.SearchedField;
import io.flatql.planner.catalog.Table;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlExpression;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Binds a full-text condition, or {@code highlight}, to a column of a table's scan. */
public final class FullTextBinder {
  private static final Pattern NAMED_FIELD = Pattern.compile("(?<![\\w.@])([\\w.@]++):");
  private static final Pattern BOOSTED_NAME =
      Pattern.compile("\\s*([^^]*[^^\\s])\\s*(?:\\^\\s*(\\d*\\.?\\d+)\\s*)?");

  /**
   * A field to search.
   *
   * @param objects the nested column, if the field is a member of one
   * @param ordinal numbers those objects, if they are unnested
   */
  private record Target(
      SearchedField field,
      TableSource source,
      @Nullable TableColumn objects,
      @Nullable Symbol ordinal) {}

  private final SqlExpression.Call call;
  private final ExpressionBinder place;
  private final SearchArguments arguments;

  FullTextBinder(SqlExpression.Call call, ExpressionBinder place) {
    this.call = call;
    this.place = place;
    this.arguments = new SearchArguments(call, place);
  }

  /** Whether a row meets the predicate. */
  public static Expr ask(TableSource source, SourcePredicate predicate) {
    return source.predicate(predicate).orElseThrow(() -> merged(predicate.toString()));
  }

  /** {@code MATCH(field or 'fields', text [, options])} and its kin. */
  Expr match(SourcePredicate.Syntax syntax) {
    arguments.requireCount(2);
    List<Target> targets = targets(call.arguments().get(0));
    String text = arguments.text(1);
    Map<String, String> options = arguments.options(2);
    Target first = targets.get(0);
    if (targets.stream()
        .anyMatch(
            other ->
                other.source() != first.source()
                    || !Objects.equals(other.objects(), first.objects())
                    || !Objects.equals(other.ordinal(), first.ordinal()))) {
      throw BindErrors.invalid(
          "The fields of one %s must belong to one table, or to one nested object. Join several with OR"
              .formatted(syntax),
          call.span());
    }
    if (text == null) {
      return Literal.FALSE;
    }
    SourcePredicate.Match match =
        new SourcePredicate.Match(syntax, Items.map(targets, Target::field), text, options);
    if (first.objects() == null) {
      return ask(first.source(), match);
    }
    SourcePredicate.MemberMatch members = new SourcePredicate.MemberMatch(first.objects(), match);
    return first.ordinal() == null
        ? ask(first.source(), members)
        : matchObject(first.source(), members, first.ordinal());
  }

  /**
   * {@code QUERY_STRING([table,] 'query' [, options])}, or the same with a query of the source's.
   */
  Expr query() {
    Scope scope = place.block().scope;
    int position = 0;
    if (call.arguments().size() > 1
        && call.arguments().get(0) instanceof SqlExpression.Name table) {
      scope = scope.named(Identifiers.dotted(table.parts()));
      position = 1;
    }
    arguments.requireCount(position + 1);
    List<TableSource> sources = scope.sources();
    Map<String, String> options = arguments.options(position + 1);
    SourcePredicate predicate =
        place.binding().nativeQuery(call.arguments().get(position)).orElse(null);
    if (predicate == null) {
      String query = arguments.text(position);
      if (query == null) {
        return Literal.FALSE;
      }
      predicate = new SourcePredicate.QueryString(query, options);
      if (sources.size() > 1) {
        sources = sources.stream().filter(source -> hasFieldsOf(query, source.table())).toList();
      }
    } else if (!options.isEmpty()) {
      throw BindErrors.invalid("A Query takes no options. Set them where it is built", call.span());
    }
    if (sources.size() != 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "It is unclear which index %s searches. Name its alias first, as in %<s(alias, 'query')"
              .formatted(call.name().toUpperCase(Locale.ROOT)));
    }
    return noted(ask(sources.get(0), predicate));
  }

  /** {@code highlight(field [, options])}. */
  Expr highlight() {
    arguments.requireCount(1);
    Lineage.Origin field = arguments.field();
    TableColumn fragments = field.source().table().highlight(field.column(), arguments.options(1));
    return noted(field.source().column(fragments).orElseThrow(() -> merged("highlight")));
  }

  private Expr noted(Expr column) {
    place.block().noteRead(column, place.clause(), call.span());
    return column;
  }

  /** One field, or those of a list such as {@code 'title^3,body'}. */
  private List<Target> targets(SqlExpression written) {
    if (written instanceof SqlExpression.Name || !Exprs.isConstant(place.bind(written))) {
      return List.of(target(written, 1));
    }
    List<Target> targets = new ArrayList<>();
    for (String item : Objects.toString(arguments.text(0), "").split(",", -1)) {
      Matcher parts = BOOSTED_NAME.matcher(item);
      if (!parts.matches()) {
        throw BindErrors.invalid(
            "'%s' is not a field. List them as in 'title^3,body'".formatted(item), written.span());
      }
      String name = parts.group(1);
      double boost = parts.group(2) == null ? 1 : Double.parseDouble(parts.group(2));
      List<Identifier> path =
          Arrays.stream(name.split("\\.", -1))
              .map(part -> new Identifier(part, true, written.span()))
              .toList();
      targets.add(
          name.contains("*")
              ? pattern(path, boost)
              : target(new SqlExpression.Name(path, written.span()), boost));
    }
    return targets;
  }

  private Target target(SqlExpression written, double boost) {
    Expr value;
    try {
      value = place.bind(written);
    } catch (QueryException notAValue) {
      return memberOfAnyObject(written, boost).orElseThrow(() -> notAValue);
    }
    Lineage lineage = place.binding().lineage;
    Lineage.Origin field = lineage.of(value).orElse(null);
    if (field != null) {
      return new Target(
          new SearchedField(field.column().name(), field.column(), boost),
          field.source(),
          null,
          null);
    }
    Lineage.Member member = lineage.memberOf(value).orElse(null);
    Lineage.Position position = lineage.positionOf(value).orElse(null);
    if (member == null || position == null) {
      throw BindErrors.invalid(
          "The first argument of "
              + call.name()
              + " must name fields of an index, or members of a nested field that this FROM clause unnests",
          call.span());
    }
    String name = position.list().column().name() + "." + searchedName(member, written);
    return new Target(
        new SearchedField(name, null, boost),
        position.list().source(),
        position.list().column(),
        position.ordinal());
  }

  /** A name such as {@code offers.label}, which has no value until its objects are unnested. */
  private Optional<Target> memberOfAnyObject(SqlExpression written, double boost) {
    List<Identifier> path = written instanceof SqlExpression.Name name ? name.parts() : List.of();
    for (int length = path.size() - 1; length > 0; length--) {
      Lineage.Origin list = column(new SqlExpression.Name(path.subList(0, length), written.span()));
      if (list != null
          && list.column().type() instanceof ListType objects
          && objects.element() instanceof StructType members) {
        List<String> names = Items.map(members.fields(), StructType.Field::name);
        int found = Identifiers.indexOf(names, path.get(length).text());
        if (found < 0) {
          throw QueryException.unknown(
              ErrorCode.UNKNOWN_COLUMN, "field", path.get(length).text(), names, written.span());
        }
        Lineage.Member member = new Lineage.Member(list, names.get(found));
        Optional<String> searched =
            length == path.size() - 1
                ? Optional.of(member.name())
                : member
                    .multiField(Identifiers.dotted(path.subList(length + 1, path.size())))
                    .map(multiField -> member.name() + "." + multiField);
        return searched.map(
            name ->
                new Target(
                    new SearchedField(list.column().name() + "." + name, null, boost),
                    list.source(),
                    list.column(),
                    null));
      }
    }
    return Optional.empty();
  }

  private Lineage.@Nullable Origin column(SqlExpression.Name name) {
    try {
      return place.binding().lineage.of(place.bind(name)).orElse(null);
    } catch (QueryException notAColumn) {
      return null;
    }
  }

  /** A name with a star in it, which the source expands. */
  private Target pattern(List<Identifier> path, double boost) {
    Scope scope = place.block().scope;
    List<TableSource> named = scope.named(path.get(0).text()).sources();
    List<TableSource> sources = named.isEmpty() ? scope.sources() : named;
    String name = Identifiers.dotted(path.subList(named.isEmpty() ? 0 : 1, path.size()));
    if (sources.size() != 1) {
      throw new QueryException(
          ErrorCode.AMBIGUOUS_NAME,
          "It is unclear which index '%s' searches. Put its alias first, as in 'alias.%<s'"
              .formatted(name),
          call.span());
    }
    return new Target(new SearchedField(name, null, boost), sources.get(0), null, null);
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
  private Expr matchObject(TableSource source, SourcePredicate.MemberMatch match, Symbol ordinal) {
    Expr someObject = ask(source, match);
    Expr matching = source.column(source.table().matchingObjects(match)).orElseThrow();
    Expr thisObject = place.binding().call(BuiltIn.LIST_CONTAINS, matching, ordinal);
    return Exprs.and(List.of(someObject, new Coalesce(List.of(thisObject, Literal.FALSE))));
  }

  private static boolean hasFieldsOf(String query, Table table) {
    String outsidePhrases = query.replaceAll("\"[^\"]*\"|[\\[{][^\\[\\]{}]*[\\]}]", " ");
    return NAMED_FIELD
        .matcher(outsidePhrases)
        .results()
        .map(field -> field.group(1))
        .allMatch(field -> field.equals("_exists_") || table.column(field).isPresent());
  }

  private static QueryException merged(String search) {
    return BindErrors.invalid(
        search
            + " cannot search rows that were grouped or made distinct. Move it into the query that reads the index",
        Span.NONE);
  }
}
