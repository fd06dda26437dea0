package io.flatql.cli.files;

import io.flatql.FlatQL;
import io.flatql.Relation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Reads a CSV, TSV, JSON Lines or Parquet file into a relation. */
public final class FileTables {
  private static final int MOST_TEXT_MEGABYTES = 100;

  private FileTables() {}

  /**
   * A copy of the file's rows. The file's name gives the format.
   *
   * @throws IOException if the file cannot be read, or is ambiguous; the message says why
   */
  public static Relation read(FlatQL flatql, String name, Path file, TextFileOptions options)
      throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = ArrowColumns.batch(columns(file, options), allocator)) {
      return flatql.table(name, batch);
    } catch (CharacterCodingException otherEncoding) {
      throw new IOException(
          ("it is not %s. Save it as UTF-8, or name its encoding, as in --encoding windows-1252 or"
                  + " --encoding UTF-16")
              .formatted(options.encoding()),
          otherEncoding);
    } catch (OutOfMemoryError tooLarge) {
      throw new IOException("it does not fit in memory. Start java with a higher -Xmx", tooLarge);
    }
  }

  private static List<FileColumn> columns(Path file, TextFileOptions options) throws IOException {
    String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    String plainName = name.replaceFirst("\\.gz$", "");
    boolean gzipped = !plainName.equals(name);
    return switch (plainName.substring(plainName.lastIndexOf('.') + 1)) {
      case "csv", "tsv", "tab", "txt" ->
          TextColumns.of(DelimitedText.parse(text(file, gzipped, options)), options);
      case "jsonl", "ndjson", "json" -> JsonColumns.parse(text(file, gzipped, options), options);
      case "parquet" -> ParquetColumns.read(file);
      default ->
          throw new IOException(
              "its name must end in .csv, .tsv, .jsonl or .parquet. Save a workbook as CSV");
    };
  }

  private static String text(Path file, boolean gzipped, TextFileOptions options)
      throws IOException {
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = gzipped ? new GZIPInputStream(stored) : stored) {
      return TextInput.read(in, options.encoding(), MOST_TEXT_MEGABYTES);
    }
  }
}
