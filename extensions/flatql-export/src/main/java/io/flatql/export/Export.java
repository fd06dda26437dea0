package io.flatql.export;

import io.flatql.FlatQLException;
import io.flatql.Relation;
import io.flatql.SplitBy;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a relation to files, in bounded memory. An instance is immutable.
 *
 * <p>The target appears only when it is complete; after a failure it is as it was. Time-outs,
 * cancellation and progress are set on the relation. Repeated column names are told apart as {@link
 * ColumnNames#distinct} does.
 */
public final class Export {
  private static final String ONLY_PART = "0";

  private final Relation rows;
  private final @Nullable Format format;
  private final boolean overwrite;

  private Export(Relation rows, @Nullable Format format, boolean overwrite) {
    this.rows = rows;
    this.format = format;
    this.overwrite = overwrite;
  }

  /** An export that overwrites nothing. It writes Parquet, unless a file's name says Arrow. */
  public static Export of(Relation rows) {
    return new Export(rows, null, false);
  }

  /** The same export in this format, whatever the file's name. */
  public Export format(Format other) {
    return new Export(rows, other, overwrite);
  }

  /** Whether to replace an existing file, or a folder that holds nothing but an earlier export. */
  public Export overwrite(boolean allowed) {
    return new Export(rows, format, allowed);
  }

  /** The same export, written split by split to a folder, so that it survives an interruption. */
  public SplitExport inSplits(SplitBy by) {
    return new SplitExport(rows, by, folderFormat(), overwrite, false);
  }

  /**
   * Runs the relation into one file, in its order.
   *
   * @throws FileAlreadyExistsException before anything runs, unless overwriting is allowed
   * @throws IllegalArgumentException if no format was set, and the name is that of a text file
   * @throws FlatQLException if the statement fails, or the format cannot hold one of its values
   */
  public ExportResult toFile(Path file) throws IOException {
    PendingOutput.requireReplaceableFile(file, overwrite);
    Path target = file.toAbsolutePath();
    return new PartWriter(format == null ? Format.of(file) : format, overwrite)
        .write(
            Arrangement.of(rows, List.of()),
            Objects.requireNonNull(target.getParent()),
            String.valueOf(target.getFileName()));
  }

  /**
   * Runs the relation into a Hive-style folder, with one file per partition and an empty {@code
   * _SUCCESS}.
   *
   * @param levels the nested folders, outermost first; with none, the folder holds one file
   * @throws FileAlreadyExistsException before anything runs, if the folder is not empty, unless
   *     overwriting is allowed
   * @throws FlatQLException if the statement fails, or the format cannot hold one of its values
   */
  public ExportResult toFolder(Path folder, Partitioning... levels) throws IOException {
    try (PendingOutput output = PendingOutput.folder(folder, overwrite)) {
      ExportResult result =
          new PartWriter(folderFormat(), false)
              .write(
                  Arrangement.of(rows, List.of(levels)),
                  output.draft(),
                  HiveLayout.fileName(ONLY_PART, folderFormat()));
      Files.createFile(output.draft().resolve(HiveLayout.SUCCESS_MARKER));
      output.publish();
      return result;
    }
  }

  private Format folderFormat() {
    return Objects.requireNonNullElse(format, Format.PARQUET);
  }
}
