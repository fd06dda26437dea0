package io.flatql.benchmarks.decode;

import io.flatql.engine.data.arrow.IpcWriter;
import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.decode.ArrowPage;
import io.flatql.planner.type.SqlType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time per row to decode the page of {@link DecodeBenchmark} when it comes as Arrow. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(DecodeBenchmark.HITS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class ArrowPageBenchmark {
  private final Map<String, SqlType> columns = new LinkedHashMap<>();
  private Reply reply = new Reply(new byte[0], ReplyFormat.ARROW, Duration.ZERO, List.of());

  @Setup
  public void writeReply() throws IOException {
    DecodeBenchmark hits = new DecodeBenchmark();
    hits.writeReply();
    Batch rows = hits.vectors().rows();
    rows.columns().forEach(column -> columns.put("column" + columns.size(), column.type()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IpcWriter writer =
        new IpcWriter(bytes, List.copyOf(columns.keySet()), List.copyOf(columns.values()));
    writer.write(rows);
    writer.finish();
    reply = new Reply(bytes.toByteArray(), ReplyFormat.ARROW, Duration.ZERO, List.of());
  }

  @Benchmark
  public Batch vectors() throws IOException {
    return ArrowPage.decode(reply, columns).orElseThrow();
  }
}
