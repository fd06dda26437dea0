package io.flatql.planner.expression;

import io.flatql.planner.function.BuiltIn;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a symbol to each member that expressions extract from a struct. */
public final class StructMembers {
  private final Symbol struct;
  private final String name;
  private final Map<String, Symbol> symbols = new LinkedHashMap<>();

  /** The symbols' names start with the given one. */
  public StructMembers(Symbol struct, String name) {
    this.struct = struct;
    this.name = name;
  }

  /** The members that have been replaced, by their dotted paths. */
  public Map<String, Symbol> symbols() {
    return symbols;
  }

  /** The expression with each member's symbol in its place. */
  public Expr replaceIn(Expr expr) {
    String path = path(expr);
    return path == null
        ? expr.mapChildren(this::replaceIn)
        : symbols.computeIfAbsent(path, key -> new Symbol(name + "." + path, expr.type()));
  }

  private @Nullable String path(Expr expr) {
    if (!(expr instanceof Call call
        && call.is(BuiltIn.STRUCT_EXTRACT)
        && call.arguments().get(1) instanceof Literal literal
        && literal.value() instanceof String member)) {
      return null;
    }
    Expr owner = call.arguments().get(0);
    String outer = path(owner);
    return owner.equals(struct) ? member : outer == null ? null : outer + "." + member;
  }
}
