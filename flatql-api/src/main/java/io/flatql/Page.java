package io.flatql;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.flatql.engine.data.vector.Batch;
import io.flatql.engine.data.vector.LongVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * One page of a relation's rows, with counts of all of them; see {@link Relation#page}. It is
 * immutable. Jackson writes it as an object of {@code rows}, {@code total} and {@code facets}.
 *
 * <pre>{@code
 * Page page = products.orderBy("price").page(1, 20, "brand");
 * List<Product> cheapest = page.rows(Product.class);
 * for (Row brand : page.facets().get("brand").rows()) {
 *   System.out.println(brand.getString(0) + ": " + brand.getLong("count"));
 * }
 * }</pre>
 */
@JsonPropertyOrder({"rows", "total", "facets"})
public final class Page {
  // The parts and the columns of Chain.Page. A facet's part is also the position of its column.
  private static final int ROWS_PART = 0;
  private static final int TOTAL_PART = 1;
  private static final int FIRST_FACET = 2;
  private static final int PART_COLUMN = 0;
  private static final int COUNT_COLUMN = 1;

  private final QueryResult rows;
  private final long total;
  private final Map<String, QueryResult> facets = new LinkedHashMap<>();

  Page(QueryResult parts, int facetCount) {
    rows =
        part(
            parts,
            ROWS_PART,
            IntStream.range(FIRST_FACET + facetCount, parts.columns().size()).toArray());
    total = Objects.requireNonNull(part(parts, TOTAL_PART, COUNT_COLUMN).one().getLong(0));
    for (int facet = FIRST_FACET; facet < FIRST_FACET + facetCount; facet++) {
      String name = parts.columns().get(facet).name();
      if (facets.put(name, part(parts, facet, facet, COUNT_COLUMN)) != null) {
        throw new FlatQLException(
            FlatQLException.Code.AMBIGUOUS_NAME,
            "Several facets are called \"" + name + "\". Name them apart with AS");
      }
    }
  }

  /** The rows of this page. */
  @JsonProperty
  public List<Row> rows() {
    return rows.rows();
  }

  /** The rows as records, beans or single values; see {@link Row#as}. */
  public <T> List<T> rows(Class<T> type) {
    return rows.rows(type);
  }

  /** The number of rows on all pages. */
  @JsonProperty
  public long total() {
    return total;
  }

  /**
   * Each facet by its name, with a row for each of its values, NULL included. The columns are the
   * value and {@code count}, and the commonest value comes first.
   */
  @JsonProperty
  public Map<String, QueryResult> facets() {
    return Collections.unmodifiableMap(facets);
  }

  /** How the statement ran, with the Query DSL that it sent. */
  public Explain explain() {
    return rows.explain();
  }

  private static QueryResult part(QueryResult parts, int part, int... columns) {
    List<Batch> batches = new ArrayList<>();
    for (Batch batch : parts.batches()) {
      long[] partOfRow = ((LongVector) batch.column(PART_COLUMN)).values();
      int[] own =
          IntStream.range(0, batch.rowCount()).filter(row -> partOfRow[row] == part).toArray();
      if (own.length > 0) {
        batches.add(batch.select(columns).gather(own, own.length));
      }
    }
    return new QueryResult(parts.resultColumns().select(columns), batches, parts.explain());
  }
}
