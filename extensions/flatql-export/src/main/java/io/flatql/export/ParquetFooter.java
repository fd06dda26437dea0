package io.flatql.export;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;

/**
 * Corrects the footer that parquet-java writes for an INTERVAL. Beside the converted type, it gives
 * the column the logical type UNKNOWN, which tells readers that every value is NULL.
 */
final class ParquetFooter {
  private static final int TRAILER_BYTES = Integer.BYTES + ParquetFileWriter.MAGIC.length;

  private ParquetFooter() {}

  static void correctIntervals(Path path, MessageType schema) throws IOException {
    if (schema.getColumns().stream()
        .map(column -> column.getPrimitiveType().getLogicalTypeAnnotation())
        .noneMatch(LogicalTypeAnnotation.intervalType()::equals)) {
      return;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(file.length() - TRAILER_BYTES);
      byte[] written = new byte[Integer.reverseBytes(file.readInt())];
      long start = file.length() - TRAILER_BYTES - written.length;
      file.seek(start);
      file.readFully(written);
      byte[] corrected = withoutUnknownTypes(written);
      file.setLength(start);
      file.write(corrected);
      file.writeInt(Integer.reverseBytes(corrected.length));
      file.write(ParquetFileWriter.MAGIC);
    }
  }

  private static byte[] withoutUnknownTypes(byte[] footer) throws IOException {
    FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(footer));
    metadata.getSchema().stream()
        .filter(element -> element.getConverted_type() == ConvertedType.INTERVAL)
        .forEach(SchemaElement::unsetLogicalType);
    ByteArrayOutputStream corrected = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, corrected);
    return corrected.toByteArray();
  }
}
