package io.flatql.engine.source;

import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A source of tables that are already in memory. */
public final class MemorySource implements SourceSession {
  private final Map<String, SourceTable> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public MemorySource(Collection<? extends SourceTable> tables) {
    tables.forEach(table -> this.tables.put(table.name(), table));
  }

  @Override
  public SourceTable table(String name) {
    SourceTable table = tables.get(name);
    if (table == null) {
      throw QueryException.unknown(
          ErrorCode.UNKNOWN_TABLE, "table", name, tables.keySet(), Span.NONE);
    }
    return table;
  }

  @Override
  public List<Entry> tables() {
    return Items.map(tables.keySet(), name -> new Entry(name, "memory"));
  }

  @Override
  public void confirm() {}

  @Override
  public boolean refresh() {
    return false;
  }

  @Override
  public void close() {}
}
