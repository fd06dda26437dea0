package io.flatql.engine.expression.signature;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A function: its names, one line of help, and its overloads. It is filled in once, where it is
 * declared, and only read from then on.
 *
 * @param <I> what implements an overload
 */
public final class Declaration<I> {

  private static final Pattern DATE_TEXT = Pattern.compile("\\s*\\d{4}-\\d");

  private final String name;
  private final String help;
  private final List<String> aliases = new ArrayList<>();
  private final List<Overload<I>> overloads = new ArrayList<>();

  /** One signature and what implements it. */
  public record Overload<I>(Signature signature, I implementation) {}

  /** A call whose arguments have been cast to the signature that suits them best. */
  public record Resolved<I>(List<Expr> arguments, SqlType type, I implementation) {}

  private record Match<I>(Overload<I> overload, List<SqlType> types, long cost) {}

  public Declaration(String name, String help) {
    this.name = name;
    this.help = help;
  }

  public Declaration<I> alias(String... names) {
    aliases.addAll(List.of(names));
    return this;
  }

  /** Adds an overload. Of those that suit a call equally well, the first is taken. */
  public Declaration<I> add(Signature signature, I implementation) {
    overloads.add(new Overload<>(signature, implementation));
    return this;
  }

  /** The name that calls carry. */
  public String name() {
    return name;
  }

  public String help() {
    return help;
  }

  public List<String> aliases() {
    return Collections.unmodifiableList(aliases);
  }

  /** The name and the aliases. */
  public List<String> names() {
    return Items.concat(List.of(name), aliases);
  }

  /** The distinct signatures, as the manual shows them. */
  public List<String> signatures() {
    return overloads.stream()
        .map(overload -> overload.signature().describe(name))
        .distinct()
        .toList();
  }

  /**
   * Picks the overload that needs the cheapest casts, and inserts them.
   *
   * @param evaluator computes the arguments of constant parameters
   */
  public Resolved<I> resolve(List<Expr> arguments, Function<Expr, Literal> evaluator) {
    Match<I> match = best(arguments);
    Signature signature = match.overload().signature();
    List<Expr> cast = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = Coercions.cast(arguments.get(i), match.types().get(i));
      cast.add(signature.parameter(i).isConstant() ? evaluator.apply(argument) : argument);
    }
    return new Resolved<>(
        List.copyOf(cast), signature.result().apply(cast), match.overload().implementation());
  }

  /** What implements a call that has been resolved, even if it was rewritten since. */
  public I implementation(List<Expr> arguments) {
    return best(arguments).overload().implementation();
  }

  private Match<I> best(List<Expr> arguments) {
    Match<I> best = null;
    for (Overload<I> overload : overloads) {
      List<SqlType> types = overload.signature().match(arguments);
      if (types != null) {
        long cost = 0;
        for (int i = 0; i < types.size(); i++) {
          cost += cost(arguments.get(i), types.get(i), overload.signature().parameter(i));
        }
        if (best == null || cost < best.cost()) {
          best = new Match<>(overload, types, cost);
        }
      }
    }
    if (best == null) {
      throw mismatch(arguments);
    }
    return best;
  }

  /** DuckDB's preferences among implicit casts. */
  private static int cost(Expr argument, SqlType target, Parameter parameter) {
    if (parameter == Family.ANY || parameter == Family.ELEMENT) {
      return 200;
    }
    if (argument.type().equals(target)) {
      return 0;
    }
    if (argument.type().isTimestamp()) {
      return 1;
    }
    if (target instanceof DecimalType) {
      return target.equals(DecimalType.HUGE_INTEGER) ? 103 : 105;
    }
    if (!(target instanceof ScalarType scalar)) {
      return 160;
    }

    // The text of a date stands for a time, as in '2026-10-01' - INTERVAL 1 DAY.
    if (target == ScalarType.INTERVAL
        && argument instanceof Literal literal
        && literal.value() instanceof String text
        && DATE_TEXT.matcher(text).lookingAt()) {
      return 130;
    }
    if (argument instanceof Literal
        && argument.type() == ScalarType.INTEGER
        && target.isInteger()) {
      return target == ScalarType.BIGINT ? 11 : 20;
    }
    return switch (scalar) {
      case BIGINT -> 101;
      case INTEGER -> 102;
      case DOUBLE -> 104;
      case TIMESTAMP, TIMESTAMP_NS, WALL_CLOCK -> 120;
      case DATE -> 125;
      case VARCHAR -> 149;
      default -> 110;
    };
  }

  private QueryException mismatch(List<Expr> arguments) {
    List<SqlType> types = Items.map(arguments, Expr::type);
    return new QueryException(
        ErrorCode.TYPE_MISMATCH,
        "%s does not take (%s); %s. It takes:\n  %s"
            .formatted(
                name, Items.join(types, ", "), wayOut(types), String.join("\n  ", signatures())));
  }

  private String wayOut(List<SqlType> types) {
    if (overloads.stream().noneMatch(overload -> overload.signature().takes(types.size()))) {
      return "the number of arguments is wrong";
    }
    if (types.stream().anyMatch(ListType.class::isInstance)) {
      return "UNNEST makes rows of a list's elements";
    }
    return (name.equals("+") || name.equals("-")) && types.stream().anyMatch(SqlType::isTimestamp)
        ? "a length of time is written like INTERVAL 7 DAYS"
        : "CAST converts an argument";
  }
}
