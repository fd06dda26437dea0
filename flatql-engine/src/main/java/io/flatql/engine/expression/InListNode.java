package io.flatql.engine.expression;

import static io.flatql.planner.type.ScalarType.BOOLEAN;

import io.flatql.engine.data.key.GroupTable;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Validity;
import io.flatql.engine.data.vector.Vector;
import io.flatql.planner.expression.Comparison;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** IN over literals, which are kept in a hash table. */
final class InListNode implements Node {
  private final Node operand;
  private final GroupTable candidates;
  private final boolean hasNull;

  private InListNode(Node operand, SqlType type, List<Literal> literals) {
    this.operand = operand;
    List<Object> values = literals.stream().map(Literal::value).filter(Objects::nonNull).toList();
    hasNull = values.size() < literals.size();
    candidates = GroupTable.of(List.of(type));
    candidates.add(
        new Batch(List.of(Vector.of(type, values)), values.size()), new int[values.size()]);
  }

  /** Looks the operand up among the literals, and compares it with each other candidate. */
  static Node of(InList in, ExprCompiler compiler) {
    List<Literal> literals = new ArrayList<>();
    List<Node> terms = new ArrayList<>();
    for (Expr candidate : in.candidates()) {
      if (candidate instanceof Literal literal) {
        literals.add(literal);
      } else {
        terms.add(compiler.compile(Comparison.equal(in.operand(), candidate)));
      }
    }
    if (!literals.isEmpty()) {
      terms.add(0, new InListNode(compiler.compile(in.operand()), in.operand().type(), literals));
    }
    return terms.size() == 1 ? terms.get(0) : new JunctionNode(terms, true);
  }

  @Override
  public Vector evaluate(RowSelection rows) {
    Vector values = operand.evaluate(rows);
    int count = rows.count();
    int[] ids = new int[count];
    candidates.find(new Batch(List.of(values), count), ids);
    long[] results = new long[count];
    for (int i = 0; i < count; i++) {
      results[i] = ids[i] == GroupTable.ABSENT ? 0 : 1;
    }
    long[] validity = hasNull ? Validity.pack(results, count) : values.validity();
    return new LongVector(BOOLEAN, count, results, validity);
  }
}
