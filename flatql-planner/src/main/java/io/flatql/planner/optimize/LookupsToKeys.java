package io.flatql.planner.optimize;

import io.flatql.planner.catalog.Functions;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Lookup;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Filter;
import io.flatql.planner.plan.PlanNode;
import java.util.List;
import java.util.Optional;

/**
 * Turns a filter on what a dictionary holds for a key into one on the key, which a source can
 * apply.
 *
 * <pre>
 * dictGet('plans', 'tier', id) = 'gold'    becomes   id IN (3, 7)
 * dictGet('plans', 'tier', id) IS NULL     becomes   id IS NULL OR NOT id IN (keys with a tier)
 * dictGet('plans', 'price', id) > amount   stays: the key alone does not settle it
 * </pre>
 */
final class LookupsToKeys {
  /** More keys than this cost more to send than they are likely to save. */
  private static final int MOST_KEYS = 65_536;

  private final Functions functions;

  LookupsToKeys(Functions functions) {
    this.functions = functions;
  }

  PlanNode apply(PlanNode plan) {
    PlanNode done = plan.mapChildren(this::apply);
    return done instanceof Filter filter
        ? new Filter(filter.input(), rewrite(filter.condition()))
        : done;
  }

  /** A condition that is true for the same rows, though it may be FALSE in place of NULL. */
  private Expr rewrite(Expr condition) {
    Optional<Lookup> lookup = firstLookup(condition);
    if (lookup.isEmpty()) {
      return condition;
    }
    Optional<Expr> onKeys = onKeys(condition, lookup.get());
    if (onKeys.isPresent()) {
      return rewrite(onKeys.get());
    }
    if (condition instanceof Or or) {
      return Exprs.or(Items.map(or.terms(), this::rewrite));
    }
    List<Expr> terms = Exprs.conjuncts(condition);
    return terms.size() > 1 ? Exprs.and(Items.map(terms, this::rewrite)) : condition;
  }

  private Optional<Expr> onKeys(Expr condition, Lookup lookup) {
    Symbol key = new Symbol("key", lookup.key().type());
    Expr forMissingKey = withKey(condition, lookup, Literal.nullOf(key.type()));
    if (!Exprs.symbols(forMissingKey).isEmpty()) {
      return Optional.empty();
    }
    try {
      boolean keepsMissing = functions.evaluate(forMissingKey).equals(Literal.TRUE);
      Expr passes = new Coalesce(List.of(withKey(condition, lookup, key), Literal.FALSE));
      List<Expr> keys = lookup.dictionary().keysWhere(keepsMissing ? new Not(passes) : passes, key);
      if (keys.size() > MOST_KEYS) {
        return Optional.empty();
      }
      Expr isListed = keys.isEmpty() ? Literal.FALSE : new InList(lookup.key(), keys);
      return Optional.of(
          keepsMissing ? Exprs.or(List.of(new IsNull(lookup.key()), new Not(isListed))) : isListed);
    } catch (QueryException failsForSomeKey) {
      // No row need have that key, so it must not fail the statement yet.
      return Optional.empty();
    }
  }

  /** The expression with another key in each lookup like the given one. */
  private static Expr withKey(Expr expr, Lookup like, Expr key) {
    return expr instanceof Lookup lookup
            && lookup.dictionary() == like.dictionary()
            && lookup.key().equals(like.key())
        ? new Lookup(lookup.dictionary(), lookup.attribute(), key)
        : expr.mapChildren(child -> withKey(child, like, key));
  }

  private static Optional<Lookup> firstLookup(Expr expr) {
    if (expr instanceof Lookup lookup) {
      return Optional.of(lookup);
    }
    for (Expr child : expr.children()) {
      Optional<Lookup> found = firstLookup(child);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
