package io.flatql.planner.expression;

import io.flatql.planner.collect.Items;
import io.flatql.planner.function.Trait;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Builds, takes apart and rewrites expressions. */
public final class Exprs {
  private Exprs() {}

  /** The conjunction of the terms, flattened: TRUE if there are none. */
  public static Expr and(Collection<? extends Expr> terms) {
    Set<Expr> flat = new LinkedHashSet<>();
    terms.forEach(term -> flat.addAll(conjuncts(term)));
    return switch (flat.size()) {
      case 0 -> Literal.TRUE;
      case 1 -> flat.iterator().next();
      default -> new And(List.copyOf(flat));
    };
  }

  public static Expr and(Expr... terms) {
    return and(List.of(terms));
  }

  /** The disjunction of the terms, flattened: FALSE if there are none. */
  public static Expr or(Collection<? extends Expr> terms) {
    Set<Expr> flat = new LinkedHashSet<>();
    terms.forEach(term -> flat.addAll(term instanceof Or or ? or.terms() : List.of(term)));
    flat.remove(Literal.FALSE);
    return switch (flat.size()) {
      case 0 -> Literal.FALSE;
      case 1 -> flat.iterator().next();
      default -> new Or(List.copyOf(flat));
    };
  }

  /** The terms that must all hold for the condition to hold. */
  public static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof And and) {
      return and.terms().stream().flatMap(term -> conjuncts(term).stream()).toList();
    }
    return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
  }

  /** The expressions directly inside one, a lambda's body and TRY's operand included. */
  public static List<Expr> parts(Expr expr) {
    if (expr instanceof ListLambda lambda) {
      return Items.concat(lambda.operands(), List.of(lambda.body()));
    }
    return expr instanceof Try attempt ? List.of(attempt.operand()) : expr.children();
  }

  /** The columns that the expression reads, in order of appearance. */
  public static Set<Symbol> symbols(Expr expr) {
    return symbols(List.of(expr));
  }

  public static Set<Symbol> symbols(Collection<? extends Expr> exprs) {
    Set<Symbol> symbols = new LinkedHashSet<>();
    exprs.forEach(expr -> collect(expr, symbols));
    return symbols;
  }

  /** Whether the expression has one value for the whole statement. */
  public static boolean isConstant(Expr expr) {
    return expr instanceof Literal || (symbols(expr).isEmpty() && !isVolatile(expr));
  }

  /** Whether computing the expression twice on one row may give two values. */
  public static boolean isVolatile(Expr expr) {
    return contains(expr, part -> part instanceof Call call && call.has(Trait.VOLATILE));
  }

  /** Whether the expression reads no column outside {@code available}. */
  public static boolean readsOnly(Expr expr, Collection<Symbol> available) {
    return available.containsAll(symbols(expr));
  }

  /** The expression with each outermost occurrence of a key of the map replaced by its value. */
  public static Expr replace(Expr expr, Map<? extends Expr, ? extends Expr> replacements) {
    Expr replacement = replacements.get(expr);
    return replacement != null
        ? replacement
        : expr.mapChildren(child -> replace(child, replacements));
  }

  public static boolean contains(Expr expr, Predicate<Expr> test) {
    return test.test(expr) || expr.children().stream().anyMatch(child -> contains(child, test));
  }

  /** The columns that the expressions read, and some more. */
  public static Set<Symbol> symbols(Collection<? extends Expr> exprs, Set<Symbol> more) {
    Set<Symbol> symbols = symbols(exprs);
    symbols.addAll(more);
    return symbols;
  }

  private static void collect(Expr expr, Set<Symbol> symbols) {
    if (expr instanceof Symbol symbol) {
      symbols.add(symbol);
      return;
    }

    for (Expr child : expr.children()) {
      collect(child, symbols);
    }
    if (expr instanceof AnyElement any) {
      symbols.remove(any.element());
    }
  }
}
