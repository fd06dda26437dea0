package io.flatql.benchmarks.engine;

import io.flatql.benchmarks.measure.Digest;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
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
import org.openjdk.jmh.annotations.TearDown;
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
  @Param public OperatorWorkload workload = OperatorWorkload.HASH_JOIN;

  private final FlatQLTables flatql = new FlatQLTables(OperatorWorkload.TABLES);
  private @Nullable DuckDbTables duckDb;

  @Setup
  public void compareAnswers() throws SQLException {
    duckDb = new DuckDbTables(OperatorWorkload.TABLES);
    flatql().requireSame(duckDb(), workload.name());
  }

  @TearDown
  public void close() throws SQLException {
    Objects.requireNonNull(duckDb).close();
  }

  @Benchmark
  public Digest flatql() {
    return flatql.run(workload.sql());
  }

  @Benchmark
  public Digest duckDb() throws SQLException {
    return Objects.requireNonNull(duckDb).run(workload.sql());
  }
}
