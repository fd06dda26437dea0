package io.flatql.engine.operator;

import static io.flatql.planner.type.ScalarType.BIGINT;

import io.flatql.engine.context.ExecutionContext;
import io.flatql.engine.expression.Projection;
import io.flatql.engine.vector.Batch;
import io.flatql.engine.vector.ListVector;
import io.flatql.engine.vector.LongVector;
import io.flatql.engine.vector.StructVector;
import io.flatql.engine.vector.TextVector;
import io.flatql.engine.vector.Vector;
import io.flatql.engine.vector.VectorBuilder;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.Plans;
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
  private int row;
  private long position;

  public UnnestOperator(Operator input, Unnest node, ExecutionContext context) {
    this(input, node, input.layout(), context);
  }

  /**
   * Repeats only some columns of the input. Repeating a list beside each of its own elements takes
   * quadratic time, so it should be left out unless it is needed.
   */
  public UnnestOperator(
      Operator input, Unnest node, Collection<Symbol> needed, ExecutionContext context) {
    this.input = input;
    this.context = context;
    List<Symbol> kept = input.layout().stream().filter(needed::contains).toList();
    List<Symbol> columns = Plans.concat(kept, node.lists().keySet());
    Symbol ordinal = node.ordinal();
    layout = ordinal == null ? columns : Plans.concat(columns, List.of(ordinal));
    numbered = ordinal != null;
    repeatedColumns = Projection.compile(kept, input.layout());
    elementTypes = Exprs.map(node.lists().keySet(), Symbol::type);
    readers = Exprs.map(node.lists().values(), list -> ElementReader.of(list, input.layout()));
  }

  @Override
  public List<Symbol> layout() {
    return layout;
  }

  @Override
  public @Nullable Batch next() {
    while (row < repeated.rowCount() || load()) {
      context.cancellation().check();
      Batch batch = expand(context.options().batchRows());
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
    moveTo(0);
    return true;
  }

  private void moveTo(int nextRow) {
    row = nextRow;
    position = 0;
    for (int i = 0; i < readers.size() && row < repeated.rowCount(); i++) {
      readers.get(i).start(row);
    }
  }

  private Batch expand(int mostRows) {
    List<VectorBuilder> elements =
        Exprs.map(elementTypes, type -> VectorBuilder.of(type, mostRows));
    int[] owners = new int[mostRows];
    long[] ordinals = new long[mostRows];
    int count = 0;
    long bytesLeft = context.options().batchBytes();
    while (count < mostRows && bytesLeft > 0 && row < repeated.rowCount()) {
      long rowBytes = 1;
      for (Vector column : repeated.columns()) {
        rowBytes += variableBytes(column, row, row + 1);
      }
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
    Batch batch = repeated.gather(owners, count).append(Exprs.map(elements, VectorBuilder::build));
    return numbered ? batch.append(List.of(new LongVector(BIGINT, count, ordinals, null))) : batch;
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

  /** The bytes that some rows hold in texts and lists. */
  private static long variableBytes(Vector vector, int from, int to) {
    if (vector instanceof TextVector text) {
      return (long) text.offsets()[to] - text.offsets()[from];
    }
    if (vector instanceof ListVector list) {
      int start = list.offsets()[from];
      int end = list.offsets()[to];
      return (long) (end - start) * Long.BYTES + variableBytes(list.elements(), start, end);
    }
    long bytes = 0;
    if (vector instanceof StructVector struct) {
      for (Vector field : struct.fields()) {
        bytes += variableBytes(field, from, to);
      }
    }
    return bytes;
  }
}
