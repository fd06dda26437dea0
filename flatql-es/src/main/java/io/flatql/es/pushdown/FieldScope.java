package io.flatql.es.pushdown;

import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.catalog.TableColumn;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the symbols of a condition stand for, in a document or in a nested object.
 *
 * @param constants the symbols with one value throughout: absent fields and constant keywords
 */
record FieldScope(
    Map<Symbol, MappedField> fields,
    Map<Symbol, Literal> constants,
    Map<Symbol, PredicateColumn> predicates) {

  static FieldScope of(IndexGroup group, Map<Symbol, TableColumn> columns) {
    FieldScope scope = empty();
    columns.forEach(
        (symbol, column) -> {
          if (column.handle() instanceof PredicateColumn predicate) {
            scope.predicates.put(symbol, predicate);
          } else if (!(column.handle() instanceof SearchColumn)) {
            scope.add(symbol, group.field(column));
          }
        });
    return scope;
  }

  static FieldScope empty() {
    return new FieldScope(new HashMap<>(), new HashMap<>(), new LinkedHashMap<>());
  }

  void add(Symbol symbol, @Nullable MappedField field) {
    if (field == null) {
      constants.put(symbol, Literal.nullOf(symbol.type()));
    } else if (field.type() != FieldType.CONSTANT_KEYWORD) {
      fields.put(symbol, field);
    } else if (symbol.type() == ScalarType.VARCHAR) {
      constants.put(symbol, new Literal(field.constantValue(), ScalarType.VARCHAR));
    }
  }

  /** The field under an operand that the cluster can see through, if there is one. */
  @Nullable MappedField field(Expr operand) {
    Symbol column = Operands.column(operand);
    return column == null ? null : fields.get(column);
  }

  boolean has(Symbol symbol, FieldType type) {
    MappedField field = fields.get(symbol);
    return field != null && field.type() == type;
  }
}
