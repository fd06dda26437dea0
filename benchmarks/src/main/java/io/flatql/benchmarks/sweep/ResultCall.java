package io.flatql.benchmarks.sweep;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.flatql.Page;
import io.flatql.Relation;
import io.flatql.benchmarks.measure.Digest;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The features that are a call on a relation or its result, and have no spelling in SQL. */
enum ResultCall {
  ENTITIES {
    @Override
    Digest run(Relation relation) {
      Digest digest = new Digest();
      relation.fetch().rows(Cart.class).forEach(cart -> digest.add(cart.buyer().name()));
      return digest;
    }
  },
  JSON {
    @Override
    Digest run(Relation relation) throws IOException {
      MAPPER.writeValue(OutputStream.nullOutputStream(), relation.fetch());
      return new Digest();
    }
  },
  PAGE {
    @Override
    Digest run(Relation relation) {
      Page page = relation.page(3, 20, "label", "figure // 1000 * 1000 AS band");
      return Digest.of(page.rows(), 2);
    }
  };

  private static final ObjectMapper MAPPER = new ObjectMapper();

  record Buyer(String city, String name) {}

  record Line(int count, String sku) {}

  record Cart(long id, Buyer buyer, List<Line> lines) {}

  abstract Digest run(Relation relation) throws IOException;
}
