package io.flatql.planner.bind;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Symbol;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Remembers which symbols hold a table's column unchanged, through subqueries too. */
final class Lineage {
  private final Map<Symbol, Origin> origins = new HashMap<>();

  /** A column of a table. */
  record Origin(Source source, TableColumn column) {}

  /** A step of the plan across which columns get new symbols. */
  final class Passage {
    private final Function<Symbol, Optional<Symbol>> lift;
    private final Map<Source, Source> sources = new HashMap<>();

    private Passage(Function<Symbol, Optional<Symbol>> lift) {
      this.lift = lift;
    }

    /** Notes that {@code above} holds the values of {@code below}. */
    void carry(Expr below, Symbol above) {
      Origin origin = origins.get(below);
      if (origin != null) {
        Source source = sources.computeIfAbsent(origin.source(), inner -> inner.through(lift));
        add(above, new Origin(source, origin.column()));
      }
    }
  }

  /**
   * A step that keeps its input's rows apart, so that further columns can be drawn through it.
   *
   * @param lift makes the step put out one more symbol of its input
   */
  Passage openPassage(UnaryOperator<Symbol> lift) {
    return new Passage(symbol -> Optional.of(lift.apply(symbol)));
  }

  /** A step that merges rows. */
  Passage closedPassage() {
    return new Passage(symbol -> Optional.empty());
  }

  void add(Symbol symbol, Origin origin) {
    origins.put(symbol, origin);
  }

  Optional<Origin> of(Expr expr) {
    return expr instanceof Symbol ? Optional.ofNullable(origins.get(expr)) : Optional.empty();
  }

  boolean isDocumentId(Expr expr) {
    return of(expr).filter(origin -> origin.column().isDocumentId()).isPresent();
  }
}
