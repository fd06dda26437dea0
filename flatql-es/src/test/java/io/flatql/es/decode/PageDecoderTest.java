package io.flatql.es.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.catalog.ReplanException;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.planner.type.StructType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Decodes replies written out here, in which single quotes stand for double ones. */
class PageDecoderTest {
  private static final String PROPERTIES =
      """
      {'name': {'type': 'keyword'}, 'count': {'type': 'long'}, 'at': {'type': 'date'},
       'price': {'type': 'scaled_float', 'scaling_factor': 100}, 'ip': {'type': 'ip'},
       'big': {'type': 'unsigned_long', 'ignore_malformed': true}, 'labels': {'type': 'flattened'},
       'family': {'type': 'join', 'relations': {'question': 'answer'}},
       'site': {'properties': {'city': {'type': 'keyword'}, 'point': {'type': 'geo_point'}}},
       'lines': {'type': 'nested', 'properties': {'sku': {'type': 'keyword'}}}}""";

  private static final SqlType TEXTS = new ListType(ScalarType.VARCHAR);
  private static final SqlType LINES =
      new ListType(new StructType(List.of(new StructType.Field("sku", TEXTS))));

  @Test
  void scaledFloatIsRoundedToItsFactor() {
    assertThat(cells("price", "{'price': 19.999}", "{'price': '0.125'}", "{'price': ''}"))
        .containsExactly(20.0, 0.13, null);
  }

  @Test
  void unsignedLongKeepsEveryDigit() {
    assertThat(
            cells(
                "big",
                "{'big': 18446744073709551615}",
                "{'big': '9223372036854775809'}",
                "{'big': 18446744073709551616}",
                "{'big': -1}",
                "{'big': '1e999999999'}"))
        .containsExactly(
            new BigDecimal("18446744073709551615"),
            new BigDecimal("9223372036854775809"),
            null,
            null,
            null);
  }

  @Test
  void joinFieldGivesItsRelationAndParent() {
    HitPage page =
        decode(
            List.of("family.name", "family.parent"),
            "{'family': 'question'}",
            "{'family': {'name': 'answer', 'parent': 1}}");

    assertThat(Decoding.cells(page, 0)).containsExactly("question", "answer");
    assertThat(Decoding.cells(page, 1)).containsExactly(null, "1");
  }

  @Test
  void flattenedFieldAndItsKeysAgreeInEverySpelling() {
    HitPage page =
        decode(
            List.of("labels", "labels.a.b"),
            "{'labels': {'a': {'b': 1.50}}}",
            "{'labels.a.b': 'x'}",
            "{'labels': {'c': true}, 'labels.a': {'b': 'y'}}",
            "{'labels': {'a.b': {'deeper': 1}}}");

    assertThat(Decoding.cells(page, 0))
        .containsExactly(
            quotes("{'a':{'b':1.50}}"),
            quotes("{'a.b':'x'}"),
            quotes("{'c':true,'a':{'b':'y'}}"),
            quotes("{'a.b':{'deeper':1}}"));
    assertThat(Decoding.cells(page, 1)).containsExactly("1.50", "x", "y", null);
  }

  @Test
  void jsonValuesInAnArrayOfObjectsMakeOneArray() {
    assertThat(
            cells(
                "site.point",
                "{'site': {'point': [10.5, 59.9]}}",
                "{'site': [{'point': [1, 2]}, {}, {'point': '3,4'}]}",
                "{'site.point': [null, []]}"))
        .containsExactly("[10.5,59.9]", quotes("[[1,2],'3,4']"), null);
  }

  @Test
  void listKeepsOrderAndDuplicatesAndDropsNulls() {
    HitPage page =
        decode(
            "site.city",
            TEXTS,
            ValueForm.WRITTEN,
            "{'site': [{'city': ['b', ['a', null]]}, {'city': 'b'}], 'site.city': 'c'}",
            "{'site': {'city': [null]}}");

    assertThat(Decoding.cells(page, 0)).containsExactly(List.of("b", "a", "b", "c"), null);
  }

  @Test
  void dottedKeyIntoNestedFieldIsAnObjectOfItsOwn() {
    HitPage page =
        decode("lines", LINES, ValueForm.WRITTEN, "{'lines': [{}, null], 'lines.sku': ['a', 'b']}");

    assertThat(Decoding.cells(page, 0)).hasToString("[[{sku=null}, {sku=[a, b]}]]");
  }

  @Test
  void arrayInScalarColumnNamesItsDocument() {
    assertThat(cells("name", "{'name': ['a', null]}")).containsExactly("a");
    assertThatThrownBy(() -> cells("name", "{'name': 'a'}", "{'name': ['a', 'b']}"))
        .isInstanceOf(ReplanException.class)
        .hasMessage("name of id-1 in index-1");
  }

  @Test
  void unreadableValueNamesIndexDocumentAndField() {
    assertThatThrownBy(() -> cells("count", "{'count': 1}", "{}", "{'count': 'many'}"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNREADABLE_FIELD)
        .hasMessageContainingAll("field count", "document id-2", "index index-2", "\"many\"");
  }

  @Test
  void filteredSourceIsDistrustedOnlyWhereSpellingMatters() {
    assertThat(isRespelt("name", "{'name': 2.5}")).isTrue();
    assertThat(isRespelt("at", "{'at': 1.7908560005E9}")).isTrue();
    assertThat(isRespelt("labels", "{'labels': {'a': 1.0E-4}}")).isTrue();
    assertThat(isRespelt("labels", "{'labels': {'a': 1.5}}")).isTrue();
    assertThat(isRespelt("labels", "{'labels': {'a': 15}}")).isFalse();
    assertThat(isRespelt("name", "{'name': 0}")).isTrue();
    assertThat(isRespelt("name", "{'name': 25}")).isFalse();
    assertThat(isRespelt("price", "{'price': 1.0E-4}")).isFalse();
  }

  @Test
  void damagedReplyIsDecodedOrRefusedCleanly() {
    List<String> names = List.of("name", "count", "at", "price", "ip", "big", "labels", "labels.a");
    List<HitLocation> places =
        Items.map(names, name -> new HitLocation.Source(field(name), ValueForm.WRITTEN));
    List<SqlType> types = Items.map(names, name -> field(name).type().sqlType());
    String document =
        """
        {'name': 'a', 'count': '7.5', 'at': '2026-10-01T12:00:00.25+01:00', 'price': 1e2,
         'ip': '2001:db8::1', 'big': 18446744073709551615, 'labels': {'a': [1]}, 'labels.b': 2}""";
    byte[] whole = reply(document, document).bytes();
    String alphabet = "{}[]\",:.-+e09 \\";
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 5_000; i++) {
      byte[] bytes = whole.clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        bytes[random.nextInt(bytes.length)] =
            (byte) alphabet.charAt(random.nextInt(alphabet.length()));
      }
      try {
        HitPage page =
            Decoding.decode(
                new Reply(bytes, ReplyFormat.JSON, Duration.ZERO, List.of()), places, types);
        assertThat(page.rows().columns())
            .allMatch(column -> column.length() == page.rows().rowCount());
      } catch (QueryException refusal) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 4_999);
  }

  private static boolean isRespelt(String name, String source) {
    return decode(name, field(name).type().sqlType(), ValueForm.FILTERED, source).isRespelt();
  }

  private static List<@Nullable Object> cells(String name, String... sources) {
    return Decoding.cells(decode(List.of(name), sources), 0);
  }

  private static HitPage decode(List<String> names, String... sources) {
    return Decoding.decode(
        reply(sources),
        Items.map(names, name -> new HitLocation.Source(field(name), ValueForm.WRITTEN)),
        Items.map(names, name -> field(name).type().sqlType()));
  }

  private static HitPage decode(String name, SqlType type, ValueForm spelling, String... sources) {
    return Decoding.decode(
        reply(sources), List.of(new HitLocation.Source(field(name), spelling)), List.of(type));
  }

  private static MappedField field(String name) {
    return Decoding.field(Decoding.json(quotes(PROPERTIES)), name);
  }

  private static Reply reply(String... sources) {
    List<String> hits = new ArrayList<>();
    for (String source : sources) {
      hits.add(
          "{'_index': 'index-%1$d', '_id': 'id-%1$d', '_source': %2$s}"
              .formatted(hits.size(), source));
    }
    String body = quotes("{'hits': {'hits': [" + String.join(",", hits) + "]}}");
    return new Reply(body.getBytes(UTF_8), ReplyFormat.JSON, Duration.ZERO, List.of());
  }

  private static String quotes(String text) {
    return text.replace('\'', '"');
  }
}
