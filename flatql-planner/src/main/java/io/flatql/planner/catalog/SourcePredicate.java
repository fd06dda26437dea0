package io.flatql.planner.catalog;

import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Literal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A condition that only the source can judge. */
public sealed interface SourcePredicate {
  /**
   * A field to search.
   *
   * @param column null if the name is a pattern, or that of a nested object's member
   * @param boost what its score is multiplied by
   */
  record SearchedField(String name, @Nullable TableColumn column, double boost) {
    @Override
    public String toString() {
      return boost == 1 ? name : name + "^" + boost;
    }
  }

  /** How the text of a {@link Match} is read. Each is named after its function. */
  enum Syntax {
    MATCH,
    MATCH_PHRASE,
    SIMPLE_QUERY_STRING
  }

  /** A search for some text in some fields. The source knows what the options mean. */
  record Match(Syntax syntax, List<SearchedField> fields, String text, Map<String, String> options)
      implements SourcePredicate {
    @Override
    public String toString() {
      return "%s(%s, %s)".formatted(syntax, Items.join(fields, ","), Literal.of(text));
    }
  }

  /** A search of the members of the objects in a nested column. It holds if some object matches. */
  record MemberMatch(TableColumn objects, Match match) implements SourcePredicate {
    @Override
    public String toString() {
      return match.toString();
    }
  }

  /** QUERY_STRING. */
  record QueryString(String query, Map<String, String> options) implements SourcePredicate {
    @Override
    public String toString() {
      return "QUERY_STRING(" + Literal.of(query) + ")";
    }
  }

  /**
   * Holds for at least the {@code k} rows nearest to the vector, among those that meet the scan's
   * other conditions. The nearer a row is, the higher is its {@code _score}.
   */
  record Nearest(TableColumn field, List<Float> vector, int k, Map<String, String> options)
      implements SourcePredicate {
    @Override
    public String toString() {
      return "knn(%s, the vector, %d)".formatted(field.name(), k);
    }
  }

  /**
   * The rows from {@code start} up to {@code end} in the source's own numbering, which starts at 0
   * and may give several rows one number.
   */
  record Positions(long start, long end) implements SourcePredicate {
    @Override
    public String toString() {
      return "the split's part";
    }
  }

  /** A query in the source's own terms, such as one built with its client. */
  record Native(Object query) implements SourcePredicate {
    @Override
    public String toString() {
      return "the given query";
    }
  }
}
