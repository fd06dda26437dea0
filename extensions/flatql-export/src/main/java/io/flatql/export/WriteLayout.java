package io.flatql.export;

import io.flatql.Column;
import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.RowStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * How a statement's rows are arranged for writing: sorted by folder, with the folders' values as
 * last columns. The engine's sort spills, so any number of folders takes one open file.
 */
final class WriteLayout {
  private final Relation rows;
  private final List<FolderKey> keys;

  private WriteLayout(Relation rows, List<FolderKey> keys) {
    this.rows = rows;
    this.keys = keys;
  }

  static WriteLayout of(Relation rows, List<Partitioning> levels) {
    if (levels.isEmpty()) {
      return new WriteLayout(rows, List.of());
    }
    List<Column> columns = rows.columns();
    List<FolderKey> keys = levels.stream().map(level -> level.resolve(columns)).toList();
    requireDistinct(keys, columns);
    List<String> selected = new ArrayList<>(List.of("*"));
    String[] order = new String[keys.size()];
    for (int i = 0; i < order.length; i++) {
      order[i] = "flatql_folder_key_" + i;
      selected.add(keys.get(i).expression() + " AS " + order[i]);
    }
    return new WriteLayout(
        rows.as("exported").select(selected.toArray(String[]::new)).orderBy(order), keys);
  }

  RowStream stream() {
    return rows.stream();
  }

  boolean isPartitioned() {
    return !keys.isEmpty();
  }

  /** The schema of the files, given the stream's columns and their Arrow fields. */
  Schema fileSchema(List<Column> columns, Schema streamed) {
    List<String> names = ColumnNames.distinct(stored(columns, Column::name));
    List<Field> fields = stored(streamed.getFields(), Field::getName);
    return new Schema(
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    new Field(
                        names.get(i), fields.get(i).getFieldType(), fields.get(i).getChildren()))
            .toList());
  }

  List<FieldVector> fileColumns(VectorSchemaRoot batch) {
    return stored(batch.getFieldVectors(), FieldVector::getName);
  }

  /** The folder of a row, below the export's own. */
  Path folder(Path root, VectorSchemaRoot batch, int row) {
    Path folder = root;
    for (int i = 0; i < keys.size(); i++) {
      String value = Objects.toString(keyVector(batch, i).getObject(row), null);
      folder = folder.resolve(HiveLayout.folderName(keys.get(i).name(), value));
    }
    return folder;
  }

  /** The first row after {@code from} that belongs in another folder, or the end of the batch. */
  int endOfFolder(VectorSchemaRoot batch, int from) {
    int end = batch.getRowCount();
    for (int i = 0; i < keys.size(); i++) {
      VarCharVector values = keyVector(batch, i);
      byte[] value = values.get(from);
      int row = from + 1;
      while (row < end && Arrays.equals(value, values.get(row))) {
        row++;
      }
      end = row;
    }
    return end;
  }

  private VarCharVector keyVector(VectorSchemaRoot batch, int key) {
    return (VarCharVector) batch.getVector(batch.getFieldVectors().size() - keys.size() + key);
  }

  private <T> List<T> stored(List<T> streamed, Function<T, String> name) {
    return streamed.subList(0, streamed.size() - keys.size()).stream()
        .filter(
            column ->
                keys.stream()
                    .noneMatch(
                        key ->
                            key.name().equals(name.apply(column))
                                && HiveLayout.isPlainKey(key.name())))
        .toList();
  }

  private static void requireDistinct(List<FolderKey> keys, List<Column> columns) {
    Set<String> inFiles = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    inFiles.addAll(ColumnNames.distinct(columns));
    keys.stream().filter(FolderKey::replacesColumn).map(FolderKey::name).forEach(inFiles::remove);
    if (inFiles.isEmpty()) {
      throw new FlatQLException(
          FlatQLException.Code.INVALID_PARAMETER,
          "Partitioning by every column would leave none for the files");
    }
    for (FolderKey key : keys) {
      if (!inFiles.add(key.name())) {
        throw new FlatQLException(
            FlatQLException.Code.INVALID_PARAMETER,
            "The partition key \"%s\" is also the name of a column or another key"
                .formatted(key.name()));
      }
    }
  }
}
