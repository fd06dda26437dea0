package io.flatql.engine.expression.scalar;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates a call of {@code format}, whose placeholders are in braces, to one of printf. */
final class BraceFormat {
  private static final Pattern PART =
      Pattern.compile(
          """
          (?<doubled> \\{\\{ | }} | % )
          | \\{ (?<position> \\d{1,3} )?
              (?: : (?<align> [<>] )? (?<flags> [+\\ ]? \\#? 0? ) (?<width> \\d{0,4} ) (?<grouping> ,? )
                  (?<precision> \\.\\d{1,3} )? (?<type> [dxXofeEgGs] )? )? }
          | (?<other> [{}] )""",
          Pattern.COMMENTS);

  private final List<Expr> given;
  private final List<Expr> used = new ArrayList<>();

  private BraceFormat(List<Expr> given) {
    this.given = given;
  }

  static Expr expand(Functions functions, Call call) {
    if (!(FunctionGroup.constant(call.arguments(), 0) instanceof String format)) {
      return Literal.nullOf(ScalarType.VARCHAR);
    }
    BraceFormat translation = new BraceFormat(call.arguments().subList(1, call.arguments().size()));
    StringBuilder text = new StringBuilder();
    Matcher part = PART.matcher(format);
    while (part.find()) {
      part.appendReplacement(text, Matcher.quoteReplacement(translation.translate(part)));
    }
    return functions.scalar(
        "printf",
        Items.concat(List.of(Literal.of(part.appendTail(text).toString())), translation.used));
  }

  private String translate(Matcher part) {
    if (part.group("doubled") != null) {
      return part.group().equals("%") ? "%%" : part.group().substring(1);
    }
    int position =
        part.group("position") == null ? used.size() : Integer.parseInt(part.group("position"));
    if (part.group("other") != null || position >= given.size()) {
      throw FunctionGroup.invalid(
          "format takes placeholders such as {}, {0} and {:>8.2f}, and an argument for each");
    }
    Expr value = given.get(position);
    String type = Objects.requireNonNullElseGet(part.group("type"), () -> usualType(part, value));
    used.add(type.equals("s") ? Coercions.cast(value, ScalarType.VARCHAR) : value);
    boolean hasWidth = part.group("width") != null && !part.group("width").isEmpty();
    boolean alignsLeft =
        hasWidth
            && (part.group("align") == null
                ? !value.type().isNumeric()
                : part.group("align").equals("<"));
    return Stream.of("flags", "grouping", "width", "precision")
        .map(part::group)
        .filter(Objects::nonNull)
        .collect(Collectors.joining("", alignsLeft ? "%-" : "%", type));
  }

  private static String usualType(Matcher part, Expr value) {
    if (value.type().isInteger()) {
      return "d";
    }
    boolean hasOptions =
        part.group("flags") != null && !(part.group("flags") + part.group("grouping")).isEmpty();
    if (value.type().isNumeric() && hasOptions && part.group("precision") == null) {
      throw FunctionGroup.invalid(
          "For this number, " + part.group() + " needs a precision, as in {:,.2f}");
    }
    return value.type().isNumeric() && part.group("precision") != null ? "g" : "s";
  }
}
