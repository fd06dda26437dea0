package io.flatql.engine.operator.spill;

import io.flatql.engine.data.arrow.ArrowMemory;
import io.flatql.engine.data.arrow.IpcMessages;
import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Batch;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.SqlType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of batches, shared by the stores that have joined it. It is made at the first
 * write, for its user alone, and goes when the last store leaves or the process ends.
 */
final class SpillFile {
  private static final int WRITE_BUFFER_BYTES = 64 << 10;

  private final ExecutionContext context;
  private final String owner;
  private @Nullable FileChannel channel;
  private long size;
  private int members;

  SpillFile(ExecutionContext context, String owner) {
    this.context = context;
    this.owner = owner;
  }

  synchronized void join() {
    members++;
  }

  synchronized void leave() {
    if (--members > 0) {
      return;
    }
    context.addBytesOnDisk(-size);
    size = 0;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Its rows are no longer needed, and the system deletes it all the same.
    }
  }

  /** Appends a batch, and returns where it starts. */
  synchronized long write(Batch batch, List<SqlType> types) {
    try {
      FileChannel file = open();
      long start = size;
      OutputStream target =
          new BufferedOutputStream(
              Channels.newOutputStream(file.position(start)), WRITE_BUFFER_BYTES);
      IpcMessages.write(batch, types, target);
      target.flush();
      account(file.position() - start);
      return start;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  synchronized Batch read(long start, List<SqlType> types) {
    try {
      return IpcMessages.read(open().position(start), types);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private FileChannel open() throws IOException {
    if (channel == null) {
      Path folder = context.options().spillFolder();
      if (folder == null) {
        context.memory().statement().retryAloneIfCrowded();
        throw new QueryException(
            ErrorCode.MEMORY_LIMIT,
            "The %s needs more memory than the budget of %d MB allows, and spilling is off; raise memoryLimit or turn spilling on"
                .formatted(owner, context.options().memory().limit() >> 20));
      }
      ArrowMemory.require();
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path path = Files.createTempFile(folder, "flatql-", ".spill");
      channel =
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return channel;
  }

  private void account(long bytes) {
    size += bytes;
    context.memory().statement().listener().spilled(owner, bytes);
    if (context.addBytesOnDisk(bytes) > context.options().spillLimit()) {
      throw new QueryException(
          ErrorCode.SPILL_FAILED,
          "The %s takes the statement past its limit of %d MB on disk; raise spillLimit or memoryLimit"
              .formatted(owner, context.options().spillLimit() >> 20));
    }
  }

  private QueryException failure(IOException cause) {
    // An interrupt closes the file under the thread that is using it.
    context.cancellation().check();
    return new QueryException(
        ErrorCode.SPILL_FAILED,
        "The %s could not spill to %s (%s); free some space there, choose another spillFolder or raise memoryLimit"
            .formatted(owner, context.options().spillFolder(), cause),
        cause);
  }
}
