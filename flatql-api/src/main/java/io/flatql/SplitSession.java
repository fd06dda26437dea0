package io.flatql;

import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.SourceTable;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.List;

/**
 * Refuses every table to the steps that are added to a split. A snapshot may lack the indices that
 * the split's own statement has ruled out.
 *
 * @param frozen the tables of that statement
 */
record SplitSession(SourceSession frozen) implements SourceSession {
  @Override
  public SourceTable table(String name) {
    throw new QueryException(
        ErrorCode.UNSUPPORTED,
        "A step on a split cannot read the table " + name + ". Do so in the statement that is cut");
  }

  @Override
  public List<Entry> tables() {
    return List.of();
  }

  @Override
  public void confirm() {
    frozen.confirm();
  }

  @Override
  public boolean refresh() {
    return frozen.refresh();
  }

  @Override
  public void close() {
    frozen.close();
  }
}
