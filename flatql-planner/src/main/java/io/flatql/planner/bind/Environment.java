package io.flatql.planner.bind;

import io.flatql.planner.syntax.Arguments;
import io.flatql.planner.syntax.Identifier;
import io.flatql.planner.syntax.SqlQuery;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a query can name beyond its own FROM clause.
 *
 * @param commonTable the common table declared last, which leads to the earlier ones
 * @param outer the place in an enclosing query at which this one stands
 */
record Environment(
    Binding binding, @Nullable CommonTable commonTable, @Nullable ExpressionBinder outer) {

  Environment with(List<SqlQuery.CommonTable> declarations) {
    Environment environment = this;
    Set<String> names = new HashSet<>();
    for (SqlQuery.CommonTable declaration : declarations) {
      Identifier name = declaration.name();
      if (!names.add(Spelling.folded(name.text()))) {
        throw Faults.invalid("WITH defines \"" + name.text() + "\" twice", name.span());
      }
      CommonTable table = new CommonTable(declaration, environment);
      binding.declared(table);
      environment = environment.with(table);
    }
    return environment;
  }

  Environment with(CommonTable table) {
    return new Environment(binding, table, outer);
  }

  /** Binds a stretch of text that has parameters of its own. */
  <T> T using(Arguments arguments, Function<Environment, T> work) {
    Binding own = binding.with(Parameters.of(arguments));
    T bound = work.apply(new Environment(own, commonTable, outer));
    own.checkParameterCount();
    return bound;
  }

  Environment inside(ExpressionBinder place) {
    return new Environment(binding, commonTable, place);
  }

  Optional<CommonTable> find(String name) {
    CommonTable table = commonTable;
    while (table != null && !table.name().equalsIgnoreCase(name)) {
      table = table.previous();
    }
    return Optional.ofNullable(table);
  }
}
