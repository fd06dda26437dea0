package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.type.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** One way in which the cluster divides documents into buckets. */
sealed interface Dimension {
  /** The column that holds each bucket's key. */
  Symbol key();

  /** A dimension that goes by one field, and has a NULL key for documents without it. */
  sealed interface OfField extends Dimension {
    MappedField field();

    /** The name of the aggregation, which is also that of the composite source. */
    String aggregation();

    /** The options that both of those take. */
    ObjectNode options();

    /** The same or a finer dimension that a composite aggregation takes. */
    default OfField asSource() {
      return this;
    }
  }

  /** A bucket for each value. */
  record Terms(Symbol key, MappedField field) implements OfField {
    @Override
    public String aggregation() {
      return "terms";
    }

    @Override
    public ObjectNode options() {
      return Dsl.object().put("field", field.name());
    }
  }

  /** A bucket for each interval of times or numbers. */
  record Histogram(Symbol key, MappedField field, ObjectNode interval) implements OfField {
    @Override
    public String aggregation() {
      return field.type().isDate() ? "date_histogram" : "histogram";
    }

    @Override
    public ObjectNode options() {
      return Dsl.object().put("field", field.name()).setAll(interval);
    }

    /** A composite aggregation has no offset for numbers. */
    @Override
    public OfField asSource() {
      if (field.type().isDate() || !interval.has("offset")) {
        return this;
      }
      double offset = interval.get("offset").asDouble();
      return 2 * offset == interval.get("interval").asDouble()
          ? new Histogram(key, field, Dsl.object().put("interval", offset))
          : new Terms(key, field);
    }
  }

  /**
   * A bucket for each query, whose position is the key.
   *
   * @param queries of which every document matches exactly one
   */
  record Filters(Symbol key, List<JsonNode> queries) implements Dimension {
    /** Puts a document with the first query that it matches, or else in one more bucket. */
    static Filters ofFirstMatch(List<JsonNode> queries) {
      List<JsonNode> exclusive = new ArrayList<>();
      for (int i = 0; i <= queries.size(); i++) {
        JsonNode own = i < queries.size() ? queries.get(i) : Dsl.ALL;
        exclusive.add(Dsl.and(own, Dsl.not(Dsl.or(queries.subList(0, i)))));
      }
      return new Filters(new Symbol("branch", ScalarType.BIGINT), exclusive);
    }
  }
}
