package io.flatql.benchmarks.engine;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The engine beside DuckDB: the same statements on a million in-memory rows, on one thread. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class EngineBenchmark {
  @Param public Workload workload = Workload.HASH_JOIN;

  /** A time means nothing unless the answer is right. */
  @Setup
  public void compareAnswers(FlatQLTables flatql, DuckDbTables duckDb) throws SQLException {
    List<String> ours = flatql(flatql);
    List<String> theirs = duckDb(duckDb);
    if (!ours.equals(theirs)) {
      throw new IllegalStateException(workload + " gives " + ours + ", but in DuckDB " + theirs);
    }
  }

  @Benchmark
  public List<String> flatql(FlatQLTables tables) {
    return tables.run(workload);
  }

  @Benchmark
  public List<String> duckDb(DuckDbTables tables) throws SQLException {
    return tables.run(workload);
  }
}
