package io.flatql.engine.operator;

import static io.flatql.planner.type.ScalarType.BIGINT;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.RowWidths;
import io.flatql.engine.data.vector.VectorBuilder;
import io.flatql.engine.expression.Projection;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Unnest;
import io.flatql.planner.type.SqlType;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Repeats each row once per element of its lists, in batches of bounded rows and bytes. */
public final class UnnestOperator implements Operator {

  private final Operator input;
  private final ExecutionContext context;
  private final List<Symbol> layout;
  private final Projection repeatedColumns;
  private final List<SqlType> elementTypes;
  private final List<ElementReader> readers;
  private final boolean numbered;
  private Batch repeated = new Batch(List.of(), 0);
  private RowWidths widths = new RowWidths(repeated);
  private int row;
  // A row that fills whole batches, apart from the others, so that those share its lists.
  private @Nullable Batch longRow;
  private long position;

  /** Repeats only the needed columns of the input. */
  public UnnestOperator(
      Operator input, Unnest node, Collection<Symbol> needed, ExecutionContext context) {
    this.input = input;
    this.context = context;
    List<Symbol> kept = input.layout().stream().filter(needed::contains).toList();
    List<Symbol> columns = Items.concat(kept, node.lists().keySet());
    Symbol ordinal = node.ordinal();
    layout = ordinal == null ? columns : Items.concat(columns, List.of(ordinal));
    numbered = ordinal != null;
    repeatedColumns = Projection.compile(kept, input.layout());
    elementTypes = Items.map(node.lists().keySet(), Symbol::type);
    readers = Items.map(node.lists().values(), list -> ElementReader.of(list, input.layout()));
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    while (row < repeated.rowCount() || load()) {
      context.cancellation().check();
      Batch batch =
          expand(
              (int)
                  Math.min(
                      context.options().batchRows(),
                      1 + context.options().batchBytes() / (1 + widths.of(row))));
      if (batch.rowCount() > 0) {
        return batch;
      }
    }
    return null;
  }

  @Override
  public void close() {
    input.close();
  }

  private boolean load() {
    Batch batch = input.next();
    if (batch == null) {
      return false;
    }
    readers.forEach(reader -> reader.load(batch));
    repeated = repeatedColumns.evaluate(batch);
    widths = new RowWidths(repeated);
    moveTo(0);
    return true;
  }

  private void moveTo(int nextRow) {
    row = nextRow;
    position = 0;
    longRow = null;
    for (int i = 0; i < readers.size() && row < repeated.rowCount(); i++) {
      readers.get(i).start(row);
    }
  }

  private Batch expand(int mostRows) {
    List<VectorBuilder> elements =
        Items.map(elementTypes, type -> VectorBuilder.of(type, mostRows));
    int[] owners = new int[mostRows];
    long[] ordinals = new long[mostRows];
    int count = 0;
    long bytesLeft = context.options().batchBytes();
    while (count < mostRows && bytesLeft > 0 && row < repeated.rowCount()) {
      long rowBytes = 1 + widths.of(row);
      int room = (int) Math.min(mostRows - count, 1 + bytesLeft / rowBytes);
      int read = readInStep(room, elements);
      for (int i = 0; i < read; i++) {
        owners[count] = row;
        ordinals[count++] = ++position;
      }
      bytesLeft -= read * rowBytes;
      if (read < room) {
        moveTo(row + 1);
      }
    }
    Batch batch = repeat(owners, count).append(Items.map(elements, VectorBuilder::build));
    return numbered ? batch.append(List.of(new LongVector(BIGINT, count, ordinals, null))) : batch;
  }

  private Batch repeat(int[] owners, int count) {
    if (count == 0 || owners[0] != row) {
      return repeated.gather(owners, count);
    }
    if (longRow == null) {
      longRow = repeated.slice(row, 1);
    }
    return longRow.gather(new int[count], count);
  }

  /** Reads from every list of the row, and pads the shorter ones with NULL. */
  private int readInStep(int most, List<VectorBuilder> elements) {
    int before = elements.get(0).length();
    int longest = 0;
    for (int i = 0; i < readers.size(); i++) {
      longest = Math.max(longest, readers.get(i).read(most, elements.get(i)));
    }
    for (VectorBuilder builder : elements) {
      while (builder.length() < before + longest) {
        builder.appendNull();
      }
    }
    return longest;
  }
}
