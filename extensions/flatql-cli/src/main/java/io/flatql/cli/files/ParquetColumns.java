package io.flatql.cli.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads all the rows of a Parquet file. */
final class ParquetColumns {
  private ParquetColumns() {}

  static List<FileColumn> read(Path file) throws IOException {
    if (Files.readAttributes(file, BasicFileAttributes.class).isDirectory()) {
      throw new IOException("it is a folder. Name one of its files");
    }
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new ParquetDecompressors())
            .build();
    try (ParquetFileReader reader = new ParquetFileReader(new LocalInputFile(file), options)) {
      return read(reader);
    } catch (RuntimeException unreadable) {
      throw new IOException(unreadable.getMessage(), unreadable);
    }
  }

  private static List<FileColumn> read(ParquetFileReader reader) throws IOException {
    MessageType schema = reader.getFileMetaData().getSchema();
    FileColumn.requireFewEnough(reader.getRecordCount() * schema.getColumns().size());
    List<ParquetField> fields = schema.getFields().stream().map(ParquetField::of).toList();
    List<List<@Nullable Object>> values = new ArrayList<>();
    fields.forEach(field -> values.add(new ArrayList<>()));
    for (PageReadStore pages = reader.readNextRowGroup();
        pages != null;
        pages = reader.readNextRowGroup()) {
      RecordReader<Group> records =
          new ColumnIOFactory()
              .getColumnIO(schema)
              .getRecordReader(pages, new GroupRecordConverter(schema));
      for (long row = 0; row < pages.getRowCount(); row++) {
        Group record = records.read();
        for (int i = 0; i < fields.size(); i++) {
          values.get(i).add(fields.get(i).valueIn(record, i));
        }
      }
    }
    return IntStream.range(0, fields.size())
        .mapToObj(i -> new FileColumn(fields.get(i).field(), values.get(i)))
        .toList();
  }
}
