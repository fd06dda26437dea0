package io.flatql.planner.bind.scope;

import io.flatql.planner.expression.Expr;
import java.util.function.Supplier;

/** A column that a query can name. It equals only itself. */
public final class ScopeColumn {
  private final String name;
  private final Supplier<? extends Expr> value;

  public ScopeColumn(String name, Supplier<? extends Expr> value) {
    this.name = name;
    this.value = value;
  }

  public String name() {
    return name;
  }

  /** The column's value. Asking for it is what makes a scan read the column. */
  public Expr value() {
    return value.get();
  }
}
