package io.flatql.cli.files;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Decompresses pages in pure Java. Parquet's own codecs need Hadoop and native libraries. */
final class ParquetDecompressors implements CompressionCodecFactory {
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return switch (codec) {
      case UNCOMPRESSED -> (PageDecompressor) (page, size) -> page;
      case SNAPPY -> blocks(new SnappyDecompressor());
      case ZSTD -> blocks(new ZstdDecompressor());
      case LZ4_RAW -> blocks(new Lz4Decompressor());
      case GZIP -> (PageDecompressor) ParquetDecompressors::gunzip;
      default ->
          throw new UnsupportedOperationException(
              "it is compressed with " + codec + ". Write it with Snappy, Zstandard, LZ4 or gzip");
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("A file table is only read");
  }

  @Override
  public void release() {}

  private static PageDecompressor blocks(Decompressor decompressor) {
    return (page, size) -> {
      byte[] packed = page.toInputStream().readNBytes(Math.toIntExact(page.size()));
      byte[] plain = new byte[size];
      decompressor.decompress(packed, 0, packed.length, plain, 0, size);
      return BytesInput.from(plain);
    };
  }

  private static BytesInput gunzip(BytesInput page, int size) throws IOException {
    try (InputStream plain = new GZIPInputStream(page.toInputStream())) {
      return BytesInput.from(plain.readNBytes(size));
    }
  }

  /** Leaves only the method that Parquet calls for pages on the heap. */
  private interface PageDecompressor extends BytesInputDecompressor {
    @Override
    default void decompress(ByteBuffer page, int packedSize, ByteBuffer plain, int size) {
      throw new UnsupportedOperationException("Pages are read on the heap");
    }

    @Override
    default void release() {}
  }
}
