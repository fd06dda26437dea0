package io.flatql;

import io.flatql.es.schema.FrozenTables;
import io.flatql.planner.type.StructType;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/** What all the splits of a statement have in common: everything that fixes its rows. */
record FrozenStatement(
    Invocation invocation, Instant now, List<StructType.Field> fields, FrozenTables snapshot)
    implements Serializable {
  List<Column> columns() {
    return ResultColumns.describe(fields);
  }
}
