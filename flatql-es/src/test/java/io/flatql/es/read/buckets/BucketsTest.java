package io.flatql.es.read.buckets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BucketsTest {
  private static final String STATISTICS = "'metric0':{'count':1,'min':2,'max':2,'sum':2}";
  private static final String START =
      "{'hits':{'total':{'value':2}},'aggregations':{'holders0':{'doc_count':0},";
  private static final MappedField SIZE = MappedField.metadata("size", FieldType.LONG);
  private static final Metric METRIC = new Metric(Metric.Kind.STATS, SIZE, Dsl.ALL);
  private static final List<Dimension> KEYS =
      List.of(terms("name", FieldType.KEYWORD), terms("flag", FieldType.BOOLEAN));

  /** By the number of keys. */
  private static final List<String> REPLIES =
      List.of(
          START + "'metric0':{'count':2,'min':2,'max':2,'sum':4}}}",
          START
              + "'by0':{'sum_other_doc_count':0,'buckets':[{'key':'a','doc_count':1,%1$s}]},'nulls':{'doc_count':1,%1$s}}}"
                  .formatted(STATISTICS),
          START
              + "'groups':{'after_key':{'by0':'a'},'buckets':[{'key':{'by0':null,'by1':true},'doc_count':1,%1$s},{'key':{'by0':'a','by1':null},'doc_count':1,%1$s}]}}}"
                  .formatted(STATISTICS));

  @Test
  void severalKeysAreReadWithTheirNulls() {
    Buckets buckets = decode(2, whole(2), 3);
    assertThat(buckets.countsAddUp()).isTrue();
    assertThat(buckets.overflowed()).isFalse();
    assertThat(Items.map(buckets.rows().columns(), column -> column.get(0)))
        .containsExactly(null, true, 1L, 2L, 2L, 2L);
    assertThat(decode(2, whole(2), 2).overflowed()).isTrue();
  }

  @Test
  void aDamagedReplyIsWholeRowsOrInexactOrRefused() {
    String alphabet = "{}[]\",:.-e019 tn";
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      int keys = i % REPLIES.size();
      byte[] reply = whole(keys);
      for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
        reply[random.nextInt(reply.length)] =
            (byte) alphabet.charAt(random.nextInt(alphabet.length()));
      }
      try {
        Buckets buckets = decode(keys, reply, 3);
        if (buckets.countsAddUp()) {
          Batch rows = buckets.rows();
          assertThat(rows.columns())
              .as(new String(reply, UTF_8))
              .allMatch(column -> column.length() == rows.rowCount());
        }
      } catch (QueryException refusal) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1_000, 19_000);
  }

  private static byte[] whole(int keys) {
    return REPLIES.get(keys).replace('\'', '"').getBytes(UTF_8);
  }

  private static Dimension terms(String name, FieldType type) {
    return new Dimension.Terms(new Symbol(name, type.sqlType()), MappedField.metadata(name, type));
  }

  private static Buckets decode(int keys, byte[] reply, int size) {
    BucketRequest.Contents contents =
        new BucketRequest.Contents(
            KEYS.subList(0, keys),
            List.of(METRIC),
            Stream.of(Metric.Part.COUNT, Metric.Part.SUM, Metric.Part.MIN, Metric.Part.MAX)
                .map(part -> new Metric.Statistic(METRIC, part, ScalarType.BIGINT))
                .toList(),
            List.of(new BucketRequest.ArrayCheck(SIZE, Dsl.ALL, 0)),
            new BucketLayout.Composite(size),
            null);
    return Buckets.decode(contents, new Reply(reply, ReplyFormat.JSON, Duration.ZERO, List.of()));
  }
}
