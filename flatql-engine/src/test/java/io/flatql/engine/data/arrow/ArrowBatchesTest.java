package io.flatql.engine.data.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.harness.RandomValues;
import io.flatql.engine.harness.Rows;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.DecimalType;
import io.flatql.planner.type.IntervalValue;
import io.flatql.planner.type.ListType;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.Decimal256Vector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.TimeStampMilliVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowBatchesTest {
  private static final List<String> NAMES =
      IntStream.range(0, RandomValues.TYPES.size()).mapToObj(i -> "column" + i).toList();

  private final BufferAllocator allocator = new RootAllocator();
  private final Rows rows =
      Rows.random(
          Items.map(RandomValues.TYPES, type -> new Symbol("column", type)),
          200,
          100,
          new Random(1));

  @AfterEach
  void leaksNothing() {
    allocator.close();
  }

  @Test
  void everyTypeSurvivesArrowsOwnVectors() {
    for (Batch batch : List.of(rows.batch(), rows.batch().slice(3, 1), Batch.empty(rows.types()))) {
      try (VectorSchemaRoot root = loaded(batch, NAMES, rows.types())) {
        assertThat(Rows.valuesOf(ArrowBatches.fromRoot(root, null)))
            .isEqualTo(Rows.valuesOf(batch));
      }
    }
  }

  @Test
  void arrowReadsWhatWasExported() {
    List<SqlType> types =
        List.of(
            ScalarType.BOOLEAN,
            ScalarType.INTEGER,
            ScalarType.FLOAT,
            new DecimalType(5, 2),
            ScalarType.DATE,
            ScalarType.VARCHAR,
            new ListType(ScalarType.BIGINT));
    List<Object> values =
        List.of(
            true, -7, 1.5f, new BigDecimal("-1.25"), LocalDate.ofEpochDay(9), "é", List.of(1L, 2L));
    Batch batch =
        new Rows(
                Items.map(types, type -> new Symbol("column", type)),
                List.of(Collections.nCopies(types.size(), null), values))
            .batch();
    try (VectorSchemaRoot root = loaded(batch, NAMES.subList(0, types.size()), types)) {
      assertThat(root.getFieldVectors()).allMatch(vector -> vector.isNull(0));
      assertThat(root.getFieldVectors())
          .map(vector -> vector.getObject(1).toString())
          .containsExactly("true", "-7", "1.5", "-1.25", "9", "é", "[1,2]");
    }
  }

  @Test
  void everyTypeSurvivesAStream() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IpcWriter writer = new IpcWriter(bytes, NAMES, rows.types());
    for (Batch batch : rows.batches(90, new Random(2))) {
      writer.write(batch);
    }
    writer.finish();
    assertThat(read(bytes.toByteArray())).isEqualTo(rows.values());
    assertThatThrownBy(() -> read(Arrays.copyOf(bytes.toByteArray(), bytes.size() - 100)))
        .isInstanceOf(IOException.class);
  }

  @Test
  void importsTypesThatItDoesNotExport() {
    String longText = "longer than a view can hold";
    assertImports(new UInt1Vector("v", allocator), vector -> vector.setSafe(1, 200), 200);
    assertImports(
        new UInt8Vector("v", allocator),
        vector -> vector.setSafe(1, -1),
        new BigDecimal("18446744073709551615"));
    assertImports(
        new Float2Vector("v", allocator),
        vector -> vector.setSafeWithPossibleTruncate(1, 1.5f),
        1.5f);
    assertImports(
        new Decimal256Vector("v", allocator, 30, 1),
        vector -> vector.setSafe(1, new BigDecimal("-2.5")),
        new BigDecimal("-2.5"));
    assertImports(
        new DateMilliVector("v", allocator),
        vector -> vector.setSafe(1, -86_400_000),
        LocalDate.ofEpochDay(-1));
    assertImports(
        new TimeStampMilliVector("v", allocator),
        vector -> vector.setSafe(1, 1234),
        Instant.ofEpochMilli(1234));
    assertImports(
        new IntervalYearVector("v", allocator),
        vector -> vector.setSafe(1, -14),
        new IntervalValue(-14, 0, 0));
    assertImports(
        new IntervalDayVector("v", allocator),
        vector -> vector.setSafe(1, -2, 3),
        new IntervalValue(0, -2, 3000));
    assertImports(
        new DurationVector(
            "v", FieldType.nullable(new ArrowType.Duration(TimeUnit.SECOND)), allocator),
        vector -> vector.setSafe(1, 2),
        new IntervalValue(0, 0, 2_000_000));
    assertImports(
        new LargeVarCharVector("v", allocator), vector -> vector.setSafe(1, utf8("é")), "é");
    assertImports(
        new ViewVarCharVector("v", allocator), vector -> vector.setSafe(1, utf8("short")), "short");
    assertImports(
        new ViewVarCharVector("v", allocator),
        vector -> vector.setSafe(1, utf8(longText)),
        longText);
    assertImports(
        FixedSizeListVector.empty("v", 2, allocator),
        vector -> {
          IntVector elements =
              vector
                  .<IntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(32, true)))
                  .getVector();
          vector.setNotNull(1);
          elements.setSafe(3, 8);
        },
        Arrays.asList(null, 8));
  }

  @Test
  void looksUpDictionaries() {
    DictionaryEncoding encoding = new DictionaryEncoding(1, false, null);
    try (VarCharVector words = new VarCharVector("words", allocator);
        IntVector indices =
            new IntVector("v", new FieldType(true, encoding.getIndexType(), encoding), allocator)) {
      words.setSafe(1, utf8("one"));
      words.setValueCount(2);
      indices.setSafe(1, 1);
      indices.setValueCount(2);
      DictionaryProvider dictionaries =
          new DictionaryProvider.MapDictionaryProvider(new Dictionary(words, encoding));
      assertThat(Rows.valuesOf(ArrowBatches.fromRoot(VectorSchemaRoot.of(indices), dictionaries)))
          .isEqualTo(afterNull("one"));
      assertThatThrownBy(() -> ArrowBatches.fromRoot(VectorSchemaRoot.of(indices), null))
          .hasMessageContaining("dictionary");
    }
  }

  @Test
  void refusesATypeWithoutCounterpartByName() {
    try (VectorSchemaRoot root = VectorSchemaRoot.of(new VarBinaryVector("photo", allocator))) {
      assertThatThrownBy(() -> ArrowBatches.fromRoot(root, null))
          .hasMessageContainingAll("photo", "Binary");
    }
  }

  private static <V extends FieldVector> void assertImports(
      V vector, Consumer<V> setSecondRow, Object expected) {
    try (vector) {
      vector.allocateNew();
      setSecondRow.accept(vector);
      vector.setValueCount(2);
      assertThat(Rows.valuesOf(ArrowBatches.fromRoot(VectorSchemaRoot.of(vector), null)))
          .isEqualTo(afterNull(expected));
    }
  }

  private static List<List<Object>> afterNull(Object value) {
    return List.of(Collections.singletonList(null), List.of(value));
  }

  private static List<List<Object>> read(byte[] stream) throws IOException {
    List<List<Object>> values = new ArrayList<>();
    try (IpcReader reader = new IpcReader(new ByteArrayInputStream(stream))) {
      assertThat(reader.names()).isEqualTo(NAMES);
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        values.addAll(Rows.valuesOf(batch));
      }
    }
    return values;
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private VectorSchemaRoot loaded(Batch batch, List<String> names, List<SqlType> types) {
    VectorSchemaRoot root = VectorSchemaRoot.create(ArrowTypes.schema(names, types), allocator);
    ArrowBatches.load(batch, root, allocator);
    return root;
  }
}
