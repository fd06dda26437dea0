package io.flatql.benchmarks.decode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.decode.HitLocation;
import io.flatql.es.decode.HitPage;
import io.flatql.es.decode.PageDecoder;
import io.flatql.es.decode.ValueForm;
import io.flatql.es.mapping.IndexMapping;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.MappingSettings;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.collect.Items;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time per hit to decode a page of four columns, beside parsing the page into a tree. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(DecodeBenchmark.HITS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class DecodeBenchmark {
  static final int HITS = 10_000;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MAPPINGS =
      """
      {"properties": {"id": {"type": "long"}, "customer": {"type": "keyword"},
                      "total": {"type": "double"}, "placed": {"type": "date"}}}""";

  /** The ways in which hits carry their values. */
  public enum Form {
    SOURCE,
    DOC_VALUES
  }

  @Param public Form form = Form.SOURCE;

  private Reply reply = new Reply(new byte[0], ReplyFormat.JSON, Duration.ZERO, List.of());
  private List<HitLocation> places = List.of();
  private List<SqlType> types = List.of();

  @Setup
  public void writeReply() throws IOException {
    Collection<MappedField> fields =
        IndexMapping.parse(JSON.readTree(MAPPINGS), MappingSettings.of(Map.of()), new HashMap<>())
            .listed()
            .values();
    places = Items.map(fields, this::place);
    types = Items.map(fields, field -> field.type().sqlType());
    ObjectNode body = JSON.createObjectNode();
    Random random = new Random(1);
    for (int i = 0; i < HITS; i++) {
      writeHit(body.withArray("/hits/hits").addObject(), i, random);
    }
    reply =
        form == Form.SOURCE
            ? new Reply(JSON.writeValueAsBytes(body), ReplyFormat.JSON, Duration.ZERO, List.of())
            : new Reply(
                new SmileMapper().writeValueAsBytes(body),
                ReplyFormat.SMILE,
                Duration.ZERO,
                List.of());
  }

  @Benchmark
  public HitPage vectors() {
    return new PageDecoder(places, types, HITS, "orders", arrays -> new ReplanException("an array"))
        .decode(reply);
  }

  @Benchmark
  public JsonNode tree() {
    return reply.tree();
  }

  private HitLocation place(MappedField field) {
    return form == Form.SOURCE
        ? new HitLocation.Source(field, ValueForm.FILTERED)
        : new HitLocation.Fields(field, field.name(), ValueForm.INDEXED);
  }

  private void writeHit(ObjectNode hit, int number, Random random) {
    Instant placed = Instant.ofEpochMilli(random.nextLong(2_000_000_000_000L));
    ObjectNode values =
        JSON.createObjectNode()
            .put("id", number)
            .put("customer", "customer-" + random.nextInt(100_000))
            .put("total", random.nextInt(100_000) / 100.0)
            .put(
                "placed",
                form == Form.SOURCE ? placed.toString() : Long.toString(placed.toEpochMilli()));
    hit.put("_index", "orders").putNull("_score");
    if (form == Form.SOURCE) {
      hit.put("_id", "order-" + number).set("_source", values);
    } else {
      ObjectNode fields = hit.putObject("fields");
      values.properties().forEach(value -> fields.putArray(value.getKey()).add(value.getValue()));
    }
    hit.putArray("sort").add(number).add(number);
  }
}
