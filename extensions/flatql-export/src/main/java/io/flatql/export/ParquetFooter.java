package io.flatql.export;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Corrects two things in the footer that parquet-java writes, which would give wrong rows. */
final class ParquetFooter {
  private static final int TRAILER_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

  private ParquetFooter() {}

  static void correct(Path path) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(file.length() - TRAILER_BYTES);
      byte[] written = new byte[Integer.reverseBytes(file.readInt())];
      long start = file.length() - TRAILER_BYTES - written.length;
      file.seek(start);
      file.readFully(written);
      byte[] corrected = corrected(written);
      file.setLength(start);
      file.write(corrected);
      file.writeInt(Integer.reverseBytes(corrected.length));
      file.write(ParquetFileWriter.MAGIC);
    }
  }

  private static byte[] corrected(byte[] footer) throws IOException {
    FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(footer));
    // The logical type of an INTERVAL is UNKNOWN, which says that every value is NULL.
    metadata.getSchema().stream()
        .filter(element -> element.getConverted_type() == ConvertedType.INTERVAL)
        .forEach(SchemaElement::unsetLogicalType);
    metadata
        .getRow_groups()
        .forEach(group -> group.getColumns().forEach(ParquetFooter::unboundIfNaN));
    ByteArrayOutputStream corrected = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, corrected);
    return corrected.toByteArray();
  }

  /** The bounds leave NaN out, so a reader that does not look at its count skips rows wrongly. */
  private static void unboundIfNaN(ColumnChunk chunk) {
    Statistics statistics = chunk.getMeta_data().getStatistics();
    if (statistics != null && statistics.getNan_count() > 0) {
      chunk.getMeta_data().unsetStatistics();
      chunk.unsetColumn_index_offset();
      chunk.unsetColumn_index_length();
    }
  }
}
