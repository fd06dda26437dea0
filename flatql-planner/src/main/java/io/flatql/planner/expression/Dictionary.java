package io.flatql.planner.expression;

import io.flatql.planner.type.StructType;
import java.util.List;

/** Rows in memory, each under a key of its own that is not NULL. They never change. */
public interface Dictionary {
  String name();

  /** The columns of the rows, the key among them. */
  List<StructType.Field> attributes();

  /** Which of the attributes is the key. */
  int keyAttribute();

  /** The keys for which a condition that reads only {@code key} is true. */
  List<Expr> keysWhere(Expr condition, Symbol key);
}
