package io.flatql.es.decode;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.core.filter.TokenFilter.Inclusion;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.expression.cast.Casts;
import io.flatql.es.client.Reply;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.type.ScalarType;
import io.flatql.planner.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decodes one search reply. */
public final class PageDecoder {
  /** Keeps of a reply only the index and the id of each hit. */
  private static final TokenFilter HIT_NAMES =
      new TokenFilter() {
        @Override
        public @Nullable TokenFilter includeProperty(String name) {
          return switch (name) {
            case "hits" -> this;
            case "_index", "_id" -> INCLUDE_ALL;
            default -> null;
          };
        }
      };

  private final List<HitLocation> places;
  private final List<SqlType> types;
  private final HitFaults faults;
  private final ArrayListener arrays;
  private final SourcePaths source = new SourcePaths();
  private final Map<String, List<FieldDecoder>> fetched = new HashMap<>();
  private final Map<String, List<FieldDecoder>> metadata = new HashMap<>();
  private final Map<String, BitSet> matched = new HashMap<>();
  private final Map<Integer, FieldDecoder> byColumn = new HashMap<>();
  private final Map<Integer, HitLists> lists = new HashMap<>();
  private final List<FieldDecoder> decoders = new ArrayList<>();
  private final ObjectNode envelope = JsonNodeFactory.instance.objectNode();
  private final int size;
  private JsonNode lastSort = MissingNode.getInstance();
  private @Nullable Reply reply;
  private @Nullable JsonNode hitNames;
  private int rows;

  /**
   * A decoder of a column per place.
   *
   * @param size the number of hits asked for; only a page that has them all has a last sort
   */
  public PageDecoder(
      List<HitLocation> places, List<SqlType> types, int size, String table, ArrayListener arrays) {
    this.places = places;
    this.types = types;
    this.size = size;
    this.faults = new HitFaults(table, this::findInCurrentHit);
    this.arrays = arrays;
  }

  public HitPage decode(Reply reply) {
    this.reply = reply;
    prepare(Math.min(size, reply.byteCount() / 32));
    try (JsonParser parser = reply.parser()) {
      parser.nextToken();
      readEnvelope(parser);
    } catch (IOException e) {
      throw Reply.malformed(e);
    }
    return new HitPage(columns(), lastSort, envelope, faults.isRespelt());
  }

  /**
   * Decodes a reply of ES|QL whose one column is {@code _source}.
   *
   * @throws IOException if the reply is damaged
   */
  public HitPage decodeSources(Reply rowsOfSource) throws IOException {
    prepare(Math.min(size, rowsOfSource.byteCount() / 32));
    try (JsonParser parser = rowsOfSource.parser()) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (key.equals("values")) {
          readSources(parser);
        } else {
          parser.skipChildren();
        }
      }
    }
    return new HitPage(columns(), lastSort, envelope, faults.isRespelt());
  }

  private void readSources(JsonParser parser) throws IOException {
    while (parser.nextToken() == JsonToken.START_ARRAY) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("a document without a _source");
      }
      source.read(parser);
      endRow();
      parser.nextToken();
    }
  }

  private Batch columns() {
    if (!faults.arrays().isEmpty()) {
      throw arrays.arraysFound(faults.arrays());
    }
    return new Batch(IntStream.range(0, places.size()).mapToObj(this::column).toList(), rows);
  }

  private void prepare(int capacity) {
    for (int i = 0; i < places.size(); i++) {
      HitLocation place = places.get(i);
      if (place instanceof HitLocation.Source in) {
        source.add(in.field().name(), decoder(i, in.field(), in.spelling(), capacity));
      } else if (place instanceof HitLocation.Fields in) {
        fetched
            .computeIfAbsent(in.key(), key -> new ArrayList<>())
            .add(decoder(i, in.field(), in.spelling(), capacity));
      } else if (place instanceof HitLocation.Metadata in) {
        metadata
            .computeIfAbsent(in.field().name(), key -> new ArrayList<>())
            .add(decoder(i, in.field(), ValueForm.WRITTEN, capacity));
      } else if (place instanceof HitLocation.Matched query) {
        matched.put(query.name(), new BitSet());
      } else if (place instanceof HitLocation.InnerHits objects) {
        lists.put(i, HitLists.of(objects));
      } else if (place instanceof HitLocation.Fragments fragments) {
        lists.put(i, HitLists.of(fragments));
      }
    }
  }

  private FieldDecoder decoder(int column, MappedField field, ValueForm spelling, int capacity) {
    FieldDecoder decoder =
        FieldDecoder.of(
            new FieldDecoder.Target(field, types.get(column), spelling, capacity, faults, false));
    byColumn.put(column, decoder);
    decoders.add(decoder);
    return decoder;
  }

  private void readEnvelope(JsonParser parser) throws IOException {
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      if (!key.equals("hits")) {
        envelope.set(key, parser.readValueAsTree());
      } else if (value == JsonToken.START_OBJECT) {
        readEnvelope(parser);
      } else {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          readHit(parser);
        }
      }
    }
  }

  private void readHit(JsonParser parser) throws IOException {
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      switch (key) {
        case "_source" -> source.read(parser);
        case "fields" -> readFields(parser);
        case "matched_queries" -> readMatched(parser);
        case "inner_hits", "highlight" -> readLists(key, parser);
        case "sort" -> readSort(parser);
        default -> readInto(metadata.get(key), parser);
      }
    }
    endRow();
  }

  private void endRow() {
    for (int i = 0; i < decoders.size(); i++) {
      decoders.get(i).endRow();
    }
    rows++;
  }

  /** Parses the reply again, so that a hit without a fault pays nothing for its name. */
  private @Nullable String findInCurrentHit(String key) {
    if (reply == null) {
      return null;
    }
    if (hitNames == null) {
      try (JsonParser parser = reply.parser()) {
        hitNames =
            JsonText.tree(
                new FilteringParserDelegate(
                    parser, HIT_NAMES, Inclusion.INCLUDE_ALL_AND_PATH, true));
      } catch (IOException e) {
        throw Reply.malformed(e);
      }
    }
    return hitNames == null ? null : hitNames.at("/hits/hits/" + rows + "/" + key).textValue();
  }

  private void readFields(JsonParser parser) throws IOException {
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      parser.nextToken();
      readInto(fetched.get(key), parser);
    }
  }

  private static void readInto(@Nullable List<FieldDecoder> readers, JsonParser parser)
      throws IOException {
    if (readers == null) {
      parser.skipChildren();
    } else if (readers.size() == 1) {
      readers.get(0).readFetched(parser);
    } else {
      String json = JsonText.of(parser);
      for (FieldDecoder reader : readers) {
        reader.readFetched(JsonText.parse(json));
      }
    }
  }

  private void readMatched(JsonParser parser) throws IOException {
    while (parser.nextToken() == JsonToken.VALUE_STRING) {
      BitSet hits = matched.get(parser.getText());
      if (hits != null) {
        hits.set(rows);
      }
    }
  }

  private void readLists(String part, JsonParser parser) throws IOException {
    JsonNode found = JsonText.tree(parser);
    lists.values().forEach(column -> column.read(part, found, rows));
  }

  private void readSort(JsonParser parser) throws IOException {
    if (rows == size - 1) {
      lastSort = parser.readValueAsTree();
    } else {
      parser.skipChildren();
    }
  }

  private Vector column(int index) {
    if (places.get(index) instanceof HitLocation.Constant constant) {
      return Casts.convert(
          Vector.constant(constant.type(), constant.value(), rows), types.get(index));
    }
    if (places.get(index) instanceof HitLocation.Matched query) {
      long[] truths = new long[rows];
      Objects.requireNonNull(matched.get(query.name())).stream().forEach(row -> truths[row] = 1);
      return new LongVector(ScalarType.BOOLEAN, rows, truths, null);
    }
    HitLists list = lists.get(index);
    return list != null
        ? list.finish(types.get(index), rows)
        : Objects.requireNonNull(byColumn.get(index)).finish();
  }
}
