package io.flatql.engine.statement;

import io.flatql.planner.bind.constant.Parameters;
import io.flatql.planner.syntax.Arguments;
import java.util.List;
import java.util.Map;

/** Parameters of one style, as the API would hand them to the binder. */
final class GivenParameters {
  private GivenParameters() {}

  static Parameters positional(List<?> values) {
    return Parameters.of(new Arguments(values, Map.of()));
  }

  static Parameters named(Map<String, ?> values) {
    return Parameters.of(new Arguments(List.of(), values));
  }
}
