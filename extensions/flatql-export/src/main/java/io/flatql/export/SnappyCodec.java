package io.flatql.export;

import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Snappy in pure Java. Parquet's own codecs need Hadoop and native libraries. */
final class SnappyCodec
    implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
  private final Compressor snappy = new SnappyCompressor();

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    byte[] plain = page.toInputStream().readNBytes(Math.toIntExact(page.size()));
    byte[] packed = new byte[snappy.maxCompressedLength(plain.length)];
    return BytesInput.from(
        packed, 0, snappy.compress(plain, 0, plain.length, packed, 0, packed.length));
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.SNAPPY;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    return this;
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    throw new UnsupportedOperationException("An export only writes");
  }

  @Override
  public void release() {}
}
