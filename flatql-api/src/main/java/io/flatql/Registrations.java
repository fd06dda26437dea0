package io.flatql;

import io.flatql.engine.expression.scalar.Implementation;
import io.flatql.engine.expression.signature.Declaration;
import io.flatql.engine.statement.Definitions;
import io.flatql.internal.split.Recipe;
import io.flatql.internal.split.SavedCall;
import io.flatql.planner.syntax.Identifiers;
import io.flatql.planner.syntax.SqlQuery;
import io.flatql.planner.syntax.Views;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The views and functions of an instance at one moment. A statement sees one such moment.
 *
 * @param recipes the calls that built each view, by its name in lower case, for splits
 */
record Registrations(Definitions definitions, Map<String, Recipe> recipes) {
  static final Registrations NONE = new Registrations(Definitions.NONE, Map.of());

  /** The method of a saved call that defines a view. Such calls follow those of the statement. */
  static final String VIEW = "view";

  Registrations withView(String name, Invocation rows) {
    Views views = definitions.views().with(name, SqlQuery.of(rows.chain()));
    Map<String, Recipe> more = new HashMap<>(recipes);
    more.put(Identifiers.folded(name), rows.recipe());
    return new Registrations(new Definitions(views, definitions.functions()), more);
  }

  Registrations withFunction(Declaration<Implementation> function) {
    return new Registrations(
        new Definitions(definitions.views(), definitions.functions().with(function)), recipes);
  }

  Registrations withoutViews() {
    return new Registrations(new Definitions(Views.NONE, definitions.functions()), Map.of());
  }

  /** The calls that build the statement, and then the views that it reads. */
  List<SavedCall> save(Invocation invocation) {
    Recipe recipe = invocation.recipe();
    for (String view : definitions.views().mentionedBy(invocation.statement())) {
      recipe =
          recipe.then(
              Recipe.Step.of(VIEW, view)
                  .with(Objects.requireNonNull(recipes.get(Identifiers.folded(view)))));
    }
    return recipe.save();
  }
}
