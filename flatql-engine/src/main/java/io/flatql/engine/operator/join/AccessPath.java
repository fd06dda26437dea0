package io.flatql.engine.operator.join;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.expression.Evaluator;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way to find matches: what each side is indexed or looked up by, and the test of a pair. */
record AccessPath(List<Comparison> keys, Side build, Side probe, PairFilter filter) {
  /** The keys and the bands of one side. */
  static final class Side {
    private final Projection scalarKeys;
    private final BandOperands operands;
    private final List<SqlType> keyTypes;
    private @Nullable ListExpansion listKey;
    private @Nullable Evaluator listKeyPartner;

    Side(JoinTerms terms, List<Symbol> layout, boolean isLeft) {
      Function<Comparison, Expr> own = isLeft ? Comparison::left : Comparison::right;
      List<Expr> keys = Items.map(terms.keys(), own);
      scalarKeys = Projection.compile(keys, layout);
      operands =
          new BandOperands(
              isLeft ? terms.bands() : Items.map(terms.bands(), Band::flipped), layout);
      keyTypes = new ArrayList<>(Items.map(keys, Expr::type));
      JoinTerms.ListKey list = terms.listKey();
      if (list != null) {
        Expr key = own.apply(list.equality());
        keyTypes.add(key.type());
        if (list.listIsLeft() == isLeft) {
          listKey = new ListExpansion(list.term(), key, layout);
        } else {
          listKeyPartner = Evaluator.compile(key, layout);
        }
      }
    }

    /** The types of the keys of {@link #entries}. */
    List<SqlType> keyTypes() {
      return keyTypes;
    }

    BandOperands operands() {
      return operands;
    }

    KeyEntries entries(Batch rows) {
      Batch keys = scalarKeys.evaluate(rows);
      if (listKey != null) {
        return listKey.expand(rows, keys);
      }
      return new KeyEntries(
          listKeyPartner == null ? keys : keys.append(List.of(listKeyPartner.evaluate(rows))),
          null);
    }
  }

  static AccessPath of(
      JoinTerms terms,
      List<Symbol> build,
      List<Symbol> probe,
      boolean buildLeft,
      ExecutionContext context) {
    return new AccessPath(
        terms.keys(),
        new Side(terms, build, buildLeft),
        new Side(terms, probe, !buildLeft),
        new PairFilter(terms.residual(), probe, build, context));
  }
}
