package io.flatql.benchmarks.sweep;

import io.flatql.FlatQL;
import io.flatql.RowStream;
import io.flatql.benchmarks.measure.Digest;
import io.flatql.benchmarks.measure.Jvm;
import io.flatql.cli.Main;
import io.flatql.export.Export;
import io.flatql.jdbc.FlatQLDataSource;
import io.flatql.testkit.TestCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The ways in which a program runs a statement. Those that give batches only count the rows. */
enum Interface {
  SQL {
    @Override
    Digest run(FlatQL flatql, String sql) {
      return Digest.of(flatql.query(sql));
    }
  },
  FLUENT {
    @Override
    Digest run(FlatQL flatql, String sql) {
      return Digest.of(flatql.sql(sql).select("label", "figure").fetch());
    }
  },
  STREAM {
    @Override
    Digest run(FlatQL flatql, String sql) {
      try (RowStream rows = flatql.stream(sql)) {
        return Digest.of(rows, COLUMNS);
      }
    }
  },
  RECORDS {
    @Override
    Digest run(FlatQL flatql, String sql) {
      Digest digest = new Digest();
      try (Stream<Result> rows = flatql.stream(sql).rows(Result.class)) {
        rows.forEach(
            row -> {
              digest.add(row.label());
              digest.add(row.figure());
            });
      }
      return digest;
    }
  },
  ARROW {
    @Override
    Digest run(FlatQL flatql, String sql) throws IOException {
      long rows = 0;
      try (BufferAllocator allocator = new RootAllocator();
          ArrowReader batches = flatql.stream(sql).toArrow(allocator)) {
        while (batches.loadNextBatch()) {
          rows += batches.getVectorSchemaRoot().getRowCount();
        }
      }
      return Digest.ofUnreadCells(COLUMNS * rows);
    }
  },
  JDBC {
    @Override
    Digest run(FlatQL flatql, String sql) throws Exception {
      try (Connection connection = new FlatQLDataSource(flatql).getConnection()) {
        return Digest.of(connection, sql);
      }
    }
  },
  PARQUET {
    @Override
    Digest run(FlatQL flatql, String sql) throws IOException {
      Path file = Files.createTempFile("flatql-sweep", ".parquet");
      try {
        return Digest.ofUnreadCells(
            COLUMNS * Export.of(flatql.sql(sql)).overwrite(true).toFile(file).rows());
      } finally {
        Files.delete(file);
      }
    }
  },
  /** The first statement of a new JVM, from its start to its end. */
  CLI {
    @Override
    Digest run(FlatQL flatql, String sql) throws IOException, InterruptedException {
      String url = TestCluster.shared().url().toString();
      Process command =
          Jvm.with(List.of(Main.class.getName(), "--url", url, "--format", "jsonl", sql))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try (BufferedReader output = command.inputReader(StandardCharsets.UTF_8)) {
        long rows = output.lines().count();
        if (command.waitFor() != 0) {
          throw new IOException("The command failed on " + sql);
        }
        return Digest.ofUnreadCells(COLUMNS * rows);
      }
    }
  };

  private static final int COLUMNS = 2;

  record Result(@Nullable String label, @Nullable Double figure) {}

  abstract Digest run(FlatQL flatql, String sql) throws Exception;

  /** The command line has no dictionaries and no views. */
  boolean canRun(Feature feature) {
    return feature.call() == null && (this != CLI || !feature.reads("(dictGet|even_rows|visits)"));
  }
}
