package io.flatql.benchmarks.search;

import io.flatql.Explain;
import io.flatql.FlatQL;
import io.flatql.Join;
import io.flatql.Page;
import io.flatql.QueryResult;
import io.flatql.Relation;
import io.flatql.Row;
import io.flatql.SentRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The search endpoint of the manual. */
record SqlEndpoint(FlatQL flatql, Catalogue catalogue) {
  Served serve(String text, int number, int size) {
    Relation products =
        flatql.sql(
            """
        SELECT id, highlight(title) AS title, round(geo_distance(place, :lat, :lon) / 1000) AS km,
               brand, category, tags, price, in_stock, seller_id
        FROM %s
        WHERE MATCH('title^3,body', :text, 'fuzziness=auto') AND geo_distance(place, :lat, :lon) < 100000
        ORDER BY _score DESC"""
                .formatted(catalogue.index("products")),
            Map.of("text", text, "lat", RequestEndpoint.LAT, "lon", RequestEndpoint.LON));
    Relation sellers = flatql.from(catalogue.index("sellers")).as("s");
    Relation ratings =
        flatql.sql(
            "SELECT product_id, avg(stars) AS stars FROM %s GROUP BY product_id"
                .formatted(catalogue.index("reviews")));
    Page page =
        products
            .as("p")
            .join(sellers, Join.on("s.id = p.seller_id").nest("seller"))
            .join(ratings, Join.on("product_id = p.id"))
            .page(
                number,
                size,
                "brand",
                "category",
                "tags",
                "in_stock",
                "price // 100 * 100 AS band");

    List<String> lines = new ArrayList<>();
    for (Row hit : page.rows()) {
      Object seller = Objects.requireNonNull(hit.getMap("seller")).get("name");
      lines.add(
          "%s %s %s %s %s"
              .formatted(
                  hit.get("id"), hit.get("title"), hit.getLong("km"), seller, hit.get("stars")));
    }
    lines.add("total " + page.total());
    Set<String> counts = new TreeSet<>();
    page.facets()
        .forEach(
            (name, facet) ->
                facet
                    .rows()
                    .forEach(row -> counts.add(name + " " + row.get(0) + " " + row.get(1))));
    lines.addAll(counts);
    return served(lines, page.explain());
  }

  /** The manual's hybrid of text and vector: the ids of the best ten. */
  Served serveHybrid(String text) {
    QueryResult best =
        flatql.query(
            """
        WITH by_text AS (
          SELECT id, row_number() OVER (ORDER BY _score DESC, id) AS position
          FROM (SELECT id, _score FROM %s WHERE MATCH('title^3,body', ?) ORDER BY _score DESC LIMIT 50)
        ), by_vector AS (
          SELECT id, row_number() OVER (ORDER BY _score DESC, id) AS position
          FROM %<s WHERE knn(embedding, [0.5, 0.25], 50)
        )
        SELECT id FROM by_text FULL JOIN by_vector USING (id)
        ORDER BY coalesce(1 / (60 + by_text.position), 0) + coalesce(1 / (60 + by_vector.position), 0) DESC, id
        LIMIT 10"""
                .formatted(catalogue.index("products")),
            text);
    return served(best.rows(String.class), best.explain());
  }

  private static Served served(List<String> lines, Explain explain) {
    List<SentRequest> requests = explain.requests();
    return new Served(
        lines,
        requests.stream().mapToLong(SentRequest::replyBytes).sum(),
        requests.size(),
        roundTrips(requests));
  }

  /** The longest run of requests of which each began after the one before had ended. */
  private static int roundTrips(List<SentRequest> requests) {
    int trips = 0;
    Duration free = Duration.ZERO;
    for (SentRequest request :
        requests.stream().sorted(Comparator.comparing(SqlEndpoint::end)).toList()) {
      if (request.start().compareTo(free) >= 0) {
        trips++;
        free = end(request);
      }
    }
    return trips;
  }

  private static Duration end(SentRequest request) {
    return request.start().plus(request.time());
  }
}
