package io.flatql.planner.bind.scope;

import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Call;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.function.BuiltIn;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.StructType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Remembers which symbols hold a table's column unchanged, through subqueries too. */
public final class Lineage {
  private final Map<Symbol, Origin> origins = new HashMap<>();

  /** The objects that UNNEST has taken from a member that is nested itself. */
  private final Map<Symbol, Member> innerObjects = new HashMap<>();

  private final Map<Symbol, Position> positions = new HashMap<>();

  /** Where an unnested object stands in a table's column. */
  public record Position(Origin list, Symbol ordinal) {}

  /** A column of a table. */
  public record Origin(TableSource source, TableColumn column) {
    /** A multi-field or a flattened key of the column. */
    public Optional<Symbol> subField(String name) {
      return source.table().column(column.name() + "." + name).flatMap(source::column);
    }
  }

  /** A member of the objects in a table's nested column, by its dotted path within them. */
  public record Member(Origin nested, String name) {
    public boolean hasKeys() {
      return nested.source().table().hasKeys(nested.column(), name);
    }

    public Optional<String> multiField(String multiField) {
      return nested.source().table().multiField(nested.column(), name, multiField);
    }
  }

  /** A step of the plan across which columns get new symbols. */
  public final class Passage {
    private final Function<Symbol, Optional<Symbol>> lift;
    private final Map<TableSource, TableSource> sources = new HashMap<>();

    private Passage(Function<Symbol, Optional<Symbol>> lift) {
      this.lift = lift;
    }

    /** Notes that {@code above} holds the values of {@code below}. */
    public void carry(Expr below, Symbol above) {
      Origin origin = origins.get(below);
      if (origin != null) {
        TableSource source = sources.computeIfAbsent(origin.source(), inner -> inner.through(lift));
        add(above, new Origin(source, origin.column()));
      }
    }
  }

  /**
   * A step that keeps its input's rows apart, so that further columns can be drawn through it.
   *
   * @param lift makes the step put out one more symbol of its input
   */
  public Passage openPassage(UnaryOperator<Symbol> lift) {
    return new Passage(symbol -> Optional.of(lift.apply(symbol)));
  }

  /** A step that merges rows. */
  public Passage closedPassage() {
    return new Passage(symbol -> Optional.empty());
  }

  void add(Symbol symbol, Origin origin) {
    origins.put(symbol, origin);
  }

  public Optional<Origin> of(Expr expr) {
    return expr instanceof Symbol ? Optional.ofNullable(origins.get(expr)) : Optional.empty();
  }

  /** The column that a symbol holds or, if it is computed, every column that is not a scalar. */
  public List<Origin> possibleOrigins(Symbol symbol) {
    Origin known = origins.get(symbol);
    return known != null
        ? List.of(known)
        : origins.values().stream()
            .filter(
                origin ->
                    origin.column().type() instanceof ListType
                        || origin.column().type() instanceof StructType)
            .toList();
  }

  /** Notes that {@code element} holds the objects of {@code list}, one at a time. */
  public void addObjects(Expr list, Symbol element) {
    closedPassage().carry(list, element);
    memberOf(list).ifPresent(member -> innerObjects.put(element, member));
  }

  /** Notes the symbol that numbers the objects which {@code element} takes from a column. */
  public void addPosition(Symbol element, Position position) {
    positions.put(element, position);
  }

  /** The position of the object that an expression takes a member from, if that is known. */
  public Optional<Position> positionOf(Expr member) {
    return Exprs.symbols(member).stream().findFirst().map(positions::get);
  }

  public Optional<Member> memberOf(Expr expr) {
    if (!(expr instanceof Call call
        && call.is(BuiltIn.STRUCT_EXTRACT)
        && call.arguments().get(0) instanceof Symbol object
        && call.arguments().get(1) instanceof Literal field
        && field.value() instanceof String name)) {
      return Optional.empty();
    }
    Member outer = innerObjects.get(object);
    return outer == null
        ? of(object).map(nested -> new Member(nested, name))
        : Optional.of(new Member(outer.nested(), outer.name() + "." + name));
  }

  public boolean isDocumentId(Expr expr) {
    return of(expr).filter(origin -> origin.column().isDocumentId()).isPresent();
  }
}
