package io.flatql.es.decode;

import static io.flatql.es.decode.Decoding.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.flatql.es.client.Api;
import io.flatql.es.client.ClusterClient;
import io.flatql.es.client.Reply;
import io.flatql.es.client.Request;
import io.flatql.es.client.Requests;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import io.flatql.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Writes every value to every field of a real node, and expects {@code _source} to be decoded to
 * what the node indexed, which its doc values show.
 */
class IndexedValuesTest {
  private static final String INDEX = "indexed-values";

  private static final String NUMBERS =
      """
      0 -0 -0.0 7 -7 7.0 7.9 -7.9 0.1 1e2 1E-2 127 127.9 128 -128 -128.5 -129 32767 32767.5 32768
      -32768.5 2049 65504 65519.9 65520 5.9e-8 2.9e-8 16777217 2147483647 2147483647.5 2147483648
      -2147483648.5 9007199254740993 9007199254740993.5 9223372036854775807 9223372036854775808
      9223372036854775807.5 -9223372036854775808 -9223372036854775809 3.4028235e38 3.5e38 1e-50
      1e308 1e309 0.99999999999999999999 1.00000017881393432617187499 true false""";

  private static final String NUMBER_LIKE =
      "|+7|007| 7|7 |7.|.5|7d|7f|7L|0x10|0x1p3|1_000|1,5|NaN|Infinity|-|TRUE|٧";

  private static final String DATES =
      """
      2026 20260 -2026 2026-10 2026-1 2026-10-01 2026-1-2 2026-02-30 2024-02-29 2026-13-01 0000-01-01
      +12026-01-01 2026-10-01T 2026-10-01Z 2026-10-01T12 2026-10-01T12Z 2026-10-01T12:30
      2026-10-01T12:30Z 2026-10-01T1:2:3 2026-10-01T12:30:45 2026-10-01T24:00:00 2026-10-01T12:30:60Z
      2026-10-01T12:30:45Z 2026-10-01T12:30:45. 2026-10-01T12:30:45.2 2026-10-01T12:30:45,25Z
      2026-10-01T12:30:45.250Z 2026-10-01T12:30:45.123456789Z 2026-10-01T12:30:45.1234567891Z
      2026-10-01T12:30:45+05 2026-10-01T12:30:45+0530 2026-10-01T12:30:45.5-05:30
      2026-10-01T12:30:45+19:00 2026-10-01T12:30:45UTC 2026-10-25T02:30:00Europe/Paris
      1969-12-31T23:59:59.9999Z 2262-04-12 9999-12-31T23:59:59.999Z 2026-10-01_12:30:45
      20261001 2026101 20261001T123045Z 20261001T123045.250+0530 20261001T123045 20261001123045250
      2026274 2026274T123045Z 2026274T123045.250Z 2026-274 2026-7 2026-274T12:30:45Z
      2026-274T12:30:45.250+05:30 2026W404 2026W404T123045Z 2026W404T123045.250Z 2026-W40 2026-W4
      2026-W40-4 2026-W53-7 2026-W40-4T12:30:45Z 2026-W40-4T12:30:45.250Z 12 7 12:30 12:30:45 1:2:3
      12:30:45.250 12:30:45.250123 12:30:45Z 12:30:45.250+05:30 T12:30:45Z T12:30:45.250Z 123045Z
      123045.250Z T123045Z T123045.250Z 0 -1 1. -1.5 1e3 +5 1790856000 1790856000.5 1790856000250
      1790856000250.123456 1790856000250.1234567 01/Oct/2026:12:30:45_+0200 01/oct/2026:12:30:45_+0200
      01.10.2026 26/10/1 10/01 Oct_1_12:30:45 Thu_Oct_1_12:30:45_UTC_2026 2026-10-01_01:30_PM
       1._Oktober_2026 2026-10-01_12 2026-10-01_12:10:45 2026-10-274 2026-10-274_12:30:45 2026-40 03/25/2026 05/03/2026 31/04/2026 2026-10-01T12:30:45UTC+0100
      2026-10-25T02:30:00+01:00[Europe/Paris] 2026-03-29T02:30:00+01:00[Europe/Paris]""";

  private static final List<String> CUSTOM_FORMATS =
      List.of(
          "epoch_millis",
          "epoch_second",
          "strict_date_optional_time||epoch_millis",
          "date_optional_time||epoch_second",
          "strict_date_time||yyyy-MM-dd HH:mm:ss||dd.MM.yyyy||epoch_millis",
          "8yyyy-MM-dd",
          " yyyy-MM-dd HH:mm:ss || strict_date ||  epoch_millis",
          "dd/MM/yyyy||MM/dd/yyyy",
          "dd/MM/uuuu||MM/dd/uuuu",
          "uuuu-MM-dd'T'HH:mm:ssXXX'['VV']'",
          "yyyy-mm-dd",
          "yyyy-mm-dd HH:mm:ss",
          "yyyy-MM-DD",
          "yyyy-MM-DD HH:mm:ss",
          "yyyy-MM-dd hh:mm:ss",
          "YYYY-MM-dd HH:mm:ss",
          "YYYY-MM-DD",
          "YYYY",
          "yyyy-ww",
          "dd||yyyy",
          "yyyyDDD||yyyy",
          "DDD||strict_date",
          "yyyy-DDD||epoch_second",
          "dd/MMM/yyyy:HH:mm:ss Z",
          "yyyy",
          "yyyy-MM",
          "yyyy-MM-dd HH",
          "yyyy-MM-dd hh:mm a",
          "yyyy-DDD",
          "yy/M/d",
          "MM/dd",
          "HH:mm",
          "MMM d HH:mm:ss",
          "EEE MMM d HH:mm:ss zzz yyyy",
          "YYYY-ww",
          "YYYY-MM-dd",
          "yyyyMMddHHmmssSSS",
          "uuuu-MM-dd'T'HH:mm:ss[.SSS]XXX");

  private static final String ADDRESSES =
      """
      192.0.2.1 0.0.0.0 192.0.2.256 192.0.2 192.0.02.1 192.0.2.1/24 192.0.2.1%1 :: ::1 1:: ::192.0.2.1
      ::ffff:192.0.2.7 ::FFFF:c000:0207 ::ffff:192.0.02.7 2001:DB8:0:0:0:0:0:1 2001:db8:0:0:1:0:0:1
      2001:db8:0:1:0:0:0:1 2001:db8:0:1:1:1:1:1 2001:0db8::0001 2001:db8::00001 1:2:3:4:5:6:7::
      1:2:3:4:5:6:7:8:9 1::2::3 :1 fe80::1%eth0 [::1] gateway""";

  private final TestCluster cluster = TestCluster.shared();
  private final ObjectNode properties = JSON.createObjectNode();

  @AfterEach
  void deleteIndex() {
    cluster.deleteIndex(INDEX);
  }

  @Test
  void numbersAndBooleansAreCoercedAsTheNodeCoercesThem() {
    for (String type :
        List.of("byte", "short", "integer", "long", "half_float", "float", "double")) {
      map(type, type);
      map("uncoerced " + type, type).put("coerce", false);
    }
    map("boolean", "boolean");
    Stream<String> texts = Stream.concat(words(NUMBERS), Stream.of(NUMBER_LIKE.split("\\|", -1)));

    assertDecodedAsIndexed(Stream.concat(words(NUMBERS), texts.map(IndexedValuesTest::quoted)));
  }

  @Test
  void datesAreParsedAsTheNodeParsesThem() {
    for (String format :
        Stream.concat(BuiltInDates.names().stream(), CUSTOM_FORMATS.stream()).toList()) {
      map(format.replace('.', '!'), "date").put("format", format);
    }
    map("german", "date").put("format", "d. MMMM yyyy").put("locale", "de_DE");
    map("nanos", "date_nanos");
    map("nano seconds", "date_nanos").put("format", "epoch_second");
    Stream<String> texts = words(DATES).map(date -> quoted(date.replace('_', ' ')));

    assertDecodedAsIndexed(
        Stream.concat(texts, words("2026 -1 1790856000 1790856000.5 1.79e9 true \"\"")));
  }

  @Test
  void addressesArePrintedAsTheNodePrintsThem() {
    map("ip", "ip");

    assertDecodedAsIndexed(words(ADDRESSES).map(IndexedValuesTest::quoted));
  }

  private ObjectNode map(String name, String type) {
    return properties.putObject(name).put("type", type).put("ignore_malformed", true);
  }

  private void assertDecodedAsIndexed(Stream<String> jsonValues) {
    cluster.createIndex(
        INDEX, "{\"mappings\": {\"dynamic\": false, \"properties\": " + properties + "}}");
    cluster.load(INDEX, jsonValues.map(this::document).toList());
    List<String> differences = new ArrayList<>();
    try (Requests requests = ClusterClient.of(cluster.client()).open()) {
      for (String name : names()) {
        MappedField field = Decoding.field(properties, name);
        differences.addAll(differences(field, requests.fetch(search(field))));
      }
    }
    assertThat(differences).isEmpty();
  }

  private String document(String value) {
    ObjectNode document = JSON.createObjectNode();
    names().forEach(name -> document.putRawValue(name, new RawValue(value)));
    return document.put("written", value).toString();
  }

  private static Request search(MappedField field) {
    ObjectNode search = JSON.createObjectNode().put("size", 1_000);
    ObjectNode docValues =
        search.putArray("docvalue_fields").addObject().put("field", field.name());
    if (field.type().sqlType().isTimestamp()) {
      docValues.put("format", HitLocation.DATE_FORMAT);
    }
    if (field.type() == FieldType.DATE) {
      // Some formats take a long number as a year, past the range of TIMESTAMP.
      ObjectNode range = search.withObject("/query/bool/must_not/range").putObject(field.name());
      range.put("gt", Long.MAX_VALUE / 1_000).put("format", HitLocation.DATE_FORMAT);
    }
    return Request.to(Api.SEARCH, INDEX).withBody(search);
  }

  private static List<String> differences(MappedField field, Reply reply) {
    MappedField written =
        Decoding.field(Decoding.json("{\"written\": {\"type\": \"text\"}}"), "written");
    SqlType type = field.type().sqlType();
    List<HitLocation> places =
        List.of(
            new HitLocation.Source(written, ValueForm.WRITTEN),
            new HitLocation.Source(field, ValueForm.WRITTEN),
            new HitLocation.Fields(field, field.name(), ValueForm.INDEXED));
    HitPage page = Decoding.decode(reply, places, List.of(ScalarType.VARCHAR, type, type));
    assertThat(Decoding.cells(page, 2))
        .withFailMessage("%s indexed nothing", field.name())
        .anyMatch(Objects::nonNull);
    List<String> differences = new ArrayList<>();
    for (int row = 0; row < page.rows().rowCount(); row++) {
      Object decoded = page.rows().column(1).get(row);
      Object indexed = page.rows().column(2).get(row);
      if (!Objects.equals(decoded, indexed)) {
        differences.add(
            "%s: %s is %s, not %s"
                .formatted(field.name(), page.rows().column(0).get(row), indexed, decoded));
      }
    }
    return differences;
  }

  private List<String> names() {
    return properties.propertyStream().map(Map.Entry::getKey).toList();
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split("\\s+"));
  }

  private static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }
}
