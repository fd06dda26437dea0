package io.flatql.engine.expression;

import static io.flatql.planner.type.ScalarType.BOOLEAN;

import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.engine.expression.kernel.Kernel;
import io.flatql.engine.expression.scalar.ScalarFunctions;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.AnyElement;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Case;
import io.flatql.planner.expression.Cast;
import io.flatql.planner.expression.Coalesce;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.IsNull;
import io.flatql.planner.expression.ListLambda;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Lookup;
import io.flatql.planner.expression.Not;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.expression.Try;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns expressions into trees of nodes. */
final class ExprCompiler {
  private final Map<Symbol, Integer> positions = new HashMap<>();

  ExprCompiler(List<Symbol> layout) {
    for (int i = 0; i < layout.size(); i++) {
      positions.putIfAbsent(layout.get(i), i);
    }
  }

  List<Node> compile(List<? extends Expr> exprs) {
    List<Node> nodes = new ArrayList<>(exprs.size());
    for (Expr expr : exprs) {
      nodes.add(compile(expr));
    }
    return nodes;
  }

  Node compile(Expr expr) {
    if (expr instanceof Symbol symbol) {
      return column(symbol);
    }
    if (expr instanceof Literal literal) {
      return new LiteralNode(literal);
    }
    if (expr instanceof Call call) {
      return new KernelNode(call, ScalarFunctions.kernel(call), compile(call.arguments()));
    }
    if (expr instanceof Comparison comparison) {
      Kernel kernel = new ComparisonKernel(comparison.operator());
      return new KernelNode(expr, kernel, compile(expr.children()));
    }
    if (expr instanceof Cast cast) {
      Node operand = compile(cast.operand());
      return rows -> convert(operand.evaluate(rows), cast);
    }
    if (expr instanceof And || expr instanceof Or) {
      return new JunctionNode(compile(expr.children()), expr instanceof Or);
    }
    if (expr instanceof Not not) {
      Node operand = compile(not.operand());
      return rows -> negate((LongVector) operand.evaluate(rows));
    }
    if (expr instanceof IsNull test) {
      Node operand = compile(test.operand());
      return rows -> nullness(operand.evaluate(rows));
    }
    if (expr instanceof InList in) {
      return InListNode.of(in, this);
    }
    if (expr instanceof Case choice) {
      return new CaseNode(choice.type(), compile(choice.children()));
    }
    if (expr instanceof Coalesce coalesce) {
      return new CoalesceNode(coalesce.type(), compile(coalesce.operands()));
    }
    if (expr instanceof Lookup lookup) {
      Node key = compile(lookup.key());
      HashedDictionary dictionary = (HashedDictionary) lookup.dictionary();
      return rows -> dictionary.lookUp(lookup.attribute(), key.evaluate(rows));
    }
    if (expr instanceof ListLambda lambda) {
      return new LambdaNode(lambda, this);
    }
    if (expr instanceof Try attempt) {
      return new TryNode(attempt.type(), compile(attempt.operand()));
    }
    if (expr instanceof AnyElement any) {
      return new AnyElementNode(any, this);
    }
    throw new QueryException(ErrorCode.INTERNAL_ERROR, "Cannot evaluate " + expr);
  }

  private Node column(Symbol symbol) {
    Integer position = positions.get(symbol);
    if (position == null) {
      throw new QueryException(
          ErrorCode.INTERNAL_ERROR, "Column " + symbol + " is not among " + positions.keySet());
    }
    int index = position;
    return rows -> rows.column(index);
  }

  /** A cast may be implied, as by a comparison, so its failure says what was being converted. */
  private static Vector convert(Vector values, Cast cast) {
    try {
      return Casts.convert(values, cast.type(), cast.onFailure());
    } catch (QueryException failure) {
      throw cast.operand() instanceof Literal
          ? failure
          : failure.adding("It is a value of " + cast.operand());
    }
  }

  private static Vector negate(LongVector truths) {
    long[] values = truths.values();
    long[] results = new long[truths.length()];
    for (int i = 0; i < results.length; i++) {
      results[i] = values[i] ^ 1;
    }
    return new LongVector(BOOLEAN, results.length, results, truths.validity());
  }

  private static Vector nullness(Vector operand) {
    long[] results = new long[operand.length()];
    for (int i = 0; i < results.length; i++) {
      results[i] = operand.isNull(i) ? 1 : 0;
    }
    return new LongVector(BOOLEAN, results.length, results, null);
  }
}
