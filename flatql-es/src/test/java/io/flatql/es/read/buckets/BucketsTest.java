package io.flatql.es.read.buckets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.FieldType;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BucketsTest {
  private static final String STATISTICS = "'metric0':{'count':1,'min':2,'max':2,'sum':2}";
  private static final String START =
      "{'hits':{'total':{'value':2}},'aggregations':{'having0':{'doc_count':2},";
  private static final Buckets.Metric METRIC =
      Buckets.Metric.of("size", ScalarType.BIGINT).withStatistics();
  private static final List<Buckets.Level> KEYS =
      List.of(
          new Buckets.Level(
              new Symbol("name", ScalarType.VARCHAR), "name", FieldType.KEYWORD, null),
          new Buckets.Level(
              new Symbol("flag", ScalarType.BOOLEAN), "flag", FieldType.BOOLEAN, null));

  /** By the number of keys. */
  private static final List<String> REPLIES =
      List.of(
          START + "'metric0':{'count':2,'min':2,'max':2,'sum':4}}}",
          START
              + "'groups':{'sum_other_doc_count':0,'buckets':[{'key':'a','doc_count':1,%1$s}]},'nulls':{'doc_count':1,%1$s}}}"
                  .formatted(STATISTICS),
          START
              + "'groups':{'after_key':{'key0':'a'},'buckets':[{'key':{'key0':null,'key1':true},'doc_count':1,%1$s},{'key':{'key0':'a','key1':null},'doc_count':1,%1$s}]}}}"
                  .formatted(STATISTICS));

  @Test
  void severalKeysAreReadWithTheirNulls() {
    Buckets buckets = decode(2, whole(2), 3);
    assertThat(buckets.isExact()).isTrue();
    assertThat(buckets.overflowed()).isFalse();
    assertThat(Items.map(buckets.rows().columns(), column -> column.get(0)))
        .containsExactly(null, true, 1L, 1L, 2L, 2L, 2L);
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
        if (buckets.isExact()) {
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

  private static Buckets decode(int keys, byte[] reply, int size) {
    return Buckets.decode(
        new Reply(reply, Format.JSON, Duration.ZERO, List.of()),
        size,
        KEYS.subList(0, keys),
        new Symbol("documents", ScalarType.BIGINT),
        List.of(METRIC));
  }
}
