package io.flatql.engine.data.arrow;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;

/**
 * Arrow's channels, changed to copy buffers through the heap. Its own way needs a direct {@code
 * ByteBuffer} over the buffer, which it cannot make without {@code --add-opens}.
 */
final class HeapChannels {
  private static final int CHUNK_BYTES = 64 << 10;

  private HeapChannels() {}

  static ReadChannel reading(ReadableByteChannel source) {
    return new ReadChannel(source) {
      @Override
      public long readFully(ArrowBuf buffer, long length) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, length)];
        long done = 0;
        while (done < length) {
          int wanted = (int) Math.min(chunk.length, length - done);
          int read = readFully(ByteBuffer.wrap(chunk, 0, wanted));
          buffer.writeBytes(chunk, 0, read);
          done += read;
          if (read < wanted) {
            break;
          }
        }
        return done;
      }
    };
  }

  static WriteChannel writing(OutputStream target) {
    return new WriteChannel(Channels.newChannel(target)) {
      @Override
      public void write(ArrowBuf buffer) throws IOException {
        byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, buffer.readableBytes())];
        for (long at = buffer.readerIndex(); at < buffer.writerIndex(); at += chunk.length) {
          int size = (int) Math.min(chunk.length, buffer.writerIndex() - at);
          buffer.getBytes(at, chunk, 0, size);
          write(ByteBuffer.wrap(chunk, 0, size));
        }
      }
    };
  }
}
