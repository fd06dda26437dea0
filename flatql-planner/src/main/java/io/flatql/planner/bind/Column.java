package io.flatql.planner.bind;

import io.flatql.planner.expression.Expr;
import java.util.function.Supplier;

/** A column that a query can name. It equals only itself. */
final class Column {
  private final String name;
  private final Supplier<? extends Expr> value;

  Column(String name, Supplier<? extends Expr> value) {
    this.name = name;
    this.value = value;
  }

  String name() {
    return name;
  }

  /** The column's value. Asking for it is what makes a scan read the column. */
  Expr value() {
    return value.get();
  }
}
