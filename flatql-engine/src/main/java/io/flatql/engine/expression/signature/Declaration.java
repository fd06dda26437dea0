package io.flatql.engine.expression.signature;

import io.flatql.planner.coercion.Coercions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.EsqlForm;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.function.FunctionDefinition;
import io.flatql.planner.function.Trait;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A function: its names, its traits, one line of help, and its overloads. It is filled in once,
 * where it is declared, and only read from then on.
 *
 * @param <I> what implements an overload
 */
public final class Declaration<I extends OverloadTraits> implements FunctionDefinition {

  private static final Pattern DATE_TEXT = Pattern.compile("\\s*\\d{4}-\\d");

  private final String name;
  private BuiltIn builtIn;
  private final Kind kind;
  private final String help;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final List<String> aliases = new ArrayList<>();
  private final List<Overload<I>> overloads = new ArrayList<>();
  private boolean prefersList;
  private EsqlForm esqlForm = EsqlForm.NONE;

  /** A call whose arguments have been cast to the signature that suits them best. */
  public record Resolved<I extends OverloadTraits>(
      Overload<I> handle, List<Expr> arguments, SqlType type) {}

  private record Match<I extends OverloadTraits>(
      Overload<I> overload, List<SqlType> types, long cost) {}

  public Declaration(Kind kind, String name, String help) {
    this.kind = kind;
    this.name = name;
    this.builtIn = BuiltIn.declaredAs(name);
    this.help = help;
  }

  public Declaration<I> alias(String... names) {
    aliases.addAll(List.of(names));
    return this;
  }

  public Declaration<I> with(Trait... added) {
    traits.addAll(List.of(added));
    return this;
  }

  /** Makes it the same as another function, except that a source may estimate it. */
  public Declaration<I> estimating(BuiltIn exact) {
    builtIn = exact;
    return with(Trait.ESTIMATE);
  }

  /** Reads a mapped column as a list, even where another overload would take it as text. */
  public Declaration<I> preferringList() {
    prefersList = true;
    return this;
  }

  /** Lets ES|QL compute those calls that the form accepts. */
  public Declaration<I> inEsql(EsqlForm form) {
    esqlForm = form;
    return this;
  }

  public EsqlForm esqlForm() {
    return esqlForm;
  }

  /** Adds an overload. Of those that suit a call equally well, the first is taken. */
  public Declaration<I> add(Signature signature, I implementation) {
    overloads.add(new Overload<>(this, signature, implementation));
    return this;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public BuiltIn builtIn() {
    return builtIn;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public ListUse listUse(int position, SqlType scalar) {
    List<Parameter> parameters =
        overloads.stream()
            .map(Overload::signature)
            .filter(signature -> signature.hasParameter(position))
            .map(signature -> signature.parameter(position))
            .toList();
    List<Parameter> others =
        parameters.stream()
            .filter(
                parameter -> parameter != TypeFamily.ANY_LIST && parameter != TypeFamily.ELEMENTS)
            .toList();
    if (others.size() == parameters.size()) {
      return ListUse.NONE;
    }
    if (others.isEmpty() || prefersList) {
      return ListUse.LIST;
    }
    Expr column = new Symbol(name, scalar);
    return others.stream().anyMatch(parameter -> parameter.accept(column) != null)
        ? ListUse.SCALAR_OR_LIST
        : ListUse.NONE;
  }

  /** The handle of the overload that suits these arguments best. */
  public Overload<I> handle(List<Expr> arguments) {
    return best(arguments).overload();
  }

  @Override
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
        match.overload().forNewCall(), List.copyOf(cast), signature.result().apply(cast));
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
    if (parameter == TypeFamily.ANY || parameter == TypeFamily.ELEMENT) {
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
      case TIME -> 140;
      case VARCHAR -> 149;
      case BLOB -> 150;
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
    return (builtIn == BuiltIn.PLUS || builtIn == BuiltIn.MINUS)
            && types.stream().anyMatch(SqlType::isTimestamp)
        ? "a length of time is written like INTERVAL 7 DAYS"
        : "CAST converts an argument";
  }
}
