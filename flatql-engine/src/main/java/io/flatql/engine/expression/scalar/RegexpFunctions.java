package io.flatql.engine.expression.scalar;

import static io.flatql.engine.expression.kernel.Kernels.toValue;
import static io.flatql.engine.expression.scalar.Implementation.costly;
import static io.flatql.planner.type.ScalarType.BIGINT;
import static io.flatql.planner.type.ScalarType.BOOLEAN;
import static io.flatql.planner.type.ScalarType.VARCHAR;

import com.google.re2j.Matcher;
import io.flatql.engine.expression.esql.RegexForms;
import io.flatql.engine.expression.kernel.ArgumentRow;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.kernel.PreparedArgument;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.expression.signature.Signature;
import io.flatql.engine.expression.text.Regex;
import io.flatql.planner.catalog.Functions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Regular expressions in RE2's syntax, which match in linear time. */
final class RegexpFunctions extends FunctionGroup {
  private static final Signature.Parameters TEXT_AND_PATTERN = Signature.of(VARCHAR, VARCHAR);

  RegexpFunctions() {
    super("Regular expressions");
    addWithOptions(
        declare("regexp_matches", "Whether some part of the text matches.")
            .inEsql(RegexForms.MATCHES)
            .alias("regexp_like"),
        TEXT_AND_PATTERN,
        BOOLEAN,
        (row, regex) -> regex.matcher(row.text(0)).find());
    addWithOptions(
        declare("regexp_full_match", "Whether the whole text matches, as in SIMILAR TO and ~.")
            .inEsql(RegexForms.FULL_MATCH),
        TEXT_AND_PATTERN,
        BOOLEAN,
        (row, regex) -> regex.matcher(row.text(0)).matches());
    addWithOptions(
        declare(
                "regexp_replace",
                "Replaces the first match, or with option g each one. \\1 stands for group 1.")
            .inEsql(RegexForms.REPLACE),
        TEXT_AND_PATTERN.and(VARCHAR),
        VARCHAR,
        (row, regex) -> regex.replace(row.text(0), row.text(2), row::willProduce));
    Implementation split =
        matching(2, (row, regex) -> regex.split(row.text(0)))
            .rewritten(RegexpFunctions::unsplitIfNull);
    declare("regexp_split_to_array", "Splits the text at each match.")
        .alias("string_split_regex", "str_split_regex")
        .add(TEXT_AND_PATTERN.returns(TEXTS), split)
        .add(TEXT_AND_PATTERN.and(VARCHAR).returns(TEXTS), split);
    declareExtractions();
  }

  private void declareExtractions() {
    Declaration<Implementation> first =
        declare(
                "regexp_extract",
                "The first match or a group of it, or an empty text; given names, a struct of groups.")
            .inEsql(RegexForms.EXTRACT);
    first.add(TEXT_AND_PATTERN.returns(VARCHAR), matching(3, RegexpFunctions::extract));
    Implementation ofGroup =
        matching(3, RegexpFunctions::extract).rewritten(RegexpFunctions::withKnownGroup);
    first
        .add(TEXT_AND_PATTERN.and(BIGINT).returns(VARCHAR), ofGroup)
        .add(TEXT_AND_PATTERN.and(BIGINT, VARCHAR).returns(VARCHAR), ofGroup);
    Declaration<Implementation> all =
        declare(
            "regexp_extract_all",
            "Every match, or a group of each; given names, structs of groups.");
    BiFunction<ArgumentRow, Regex, Object> extractAll =
        (row, regex) -> regex.extractAll(row.text(0), row.integer(2, 0));
    all.add(TEXT_AND_PATTERN.returns(TEXTS), matching(3, extractAll));
    addWithOptions(all, TEXT_AND_PATTERN.and(BIGINT), TEXTS, extractAll);
    Signature.Parameters named = TEXT_AND_PATTERN.and(CONSTANT_TEXTS);
    for (Signature.Parameters parameters : List.of(named, named.and(VARCHAR))) {
      first.add(
          parameters.returns("STRUCT", RegexpFunctions::groupsType),
          matching(3, RegexpFunctions::extractNamed));
      all.add(
          parameters.returns("STRUCT[]", arguments -> new ListType(groupsType(arguments))),
          matching(3, RegexpFunctions::extractAllNamed));
    }
  }

  private static void addWithOptions(
      Declaration<Implementation> declaration,
      Signature.Parameters parameters,
      SqlType result,
      BiFunction<ArgumentRow, Regex, Object> function) {
    Implementation implementation = matching(parameters.list().size(), function);
    declaration
        .add(parameters.returns(result), implementation)
        .add(parameters.and(VARCHAR).returns(result), implementation);
  }

  private static Implementation matching(
      int optionsAt, BiFunction<ArgumentRow, Regex, Object> function) {
    return costly(
        call -> {
          PreparedArgument<Regex> regex =
              new PreparedArgument<>(
                  call, row -> new Regex(row.text(1), row.text(optionsAt, "")), 1, optionsAt);
          return withinStack(toValue(row -> function.apply(row, regex.get(row))));
        });
  }

  /** RE2/J recurses once for each optional part or alternative that can match at one place. */
  private static Kernel withinStack(Kernel kernel) {
    return (arguments, type) -> {
      try {
        return kernel.apply(arguments, type);
      } catch (StackOverflowError e) {
        throw new QueryException(
            ErrorCode.LIMIT_EXCEEDED,
            "A regular expression has thousands of optional parts or alternatives; split it, or use IN",
            e);
      }
    };
  }

  /** A NULL group is one that the pattern lacks, and so gives an empty text. */
  private static Expr withKnownGroup(Functions functions, Call call) {
    List<Expr> arguments = new ArrayList<>(call.arguments());
    if (!(arguments.get(2) instanceof Literal group) || group.isNull()) {
      arguments.set(2, new Coalesce(List.of(arguments.get(2), Literal.of(Long.MAX_VALUE))));
    }
    return new Call(call.handle(), List.copyOf(arguments), call.type());
  }

  /** A NULL pattern leaves the text whole. */
  private static Expr unsplitIfNull(Functions functions, Call call) {
    Expr text = argument(call, 0);
    return Case.of(
        new IsNull(argument(call, 1)),
        functions.scalar("string_split", List.of(text, Literal.nullOf(VARCHAR))),
        call);
  }

  private static String extract(ArgumentRow row, Regex regex) {
    long group = row.integer(2, 0);
    if (group < 0) {
      throw invalid("The group of regexp_extract cannot be negative");
    }
    Matcher matcher = regex.matcher(row.text(0));
    return group <= matcher.groupCount() && matcher.find() ? textOf(matcher, (int) group) : "";
  }

  private static Map<String, @Nullable String> extractNamed(ArgumentRow row, Regex regex) {
    StructType type = (StructType) row.resultType();
    regex.requireGroup(type.fields().size());
    Matcher matcher = regex.matcher(row.text(0));
    boolean found = matcher.find();
    return named(type, group -> found ? textOf(matcher, group) : "");
  }

  private static List<Map<String, @Nullable String>> extractAllNamed(ArgumentRow row, Regex regex) {
    StructType type = (StructType) ((ListType) row.resultType()).element();
    regex.requireGroup(type.fields().size());
    return regex.mapMatches(row.text(0), match -> named(type, match::group));
  }

  private static Map<String, @Nullable String> named(
      StructType type, IntFunction<@Nullable String> groups) {

    Map<String, @Nullable String> named = new HashMap<>();
    for (int i = 0; i < type.fields().size(); i++) {
      named.put(type.fields().get(i).name(), groups.apply(i + 1));
    }
    return named;
  }

  private static String textOf(Matcher matcher, int group) {
    return Objects.requireNonNullElse(matcher.group(group), "");
  }

  private static SqlType groupsType(List<Expr> arguments) {
    return StructFunctions.namedBy(constant(arguments, 2), name -> VARCHAR);
  }
}
