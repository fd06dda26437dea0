package io.flatql.planner.catalog;

import io.flatql.planner.expression.Literal;

/** A condition that only the source can judge. */
public sealed interface SourcePredicate {
  /** MATCH or, with {@code phrase}, MATCH_PHRASE. */
  record Match(TableColumn field, String words, boolean phrase) implements SourcePredicate {
    @Override
    public String toString() {
      return (phrase ? "MATCH_PHRASE(" : "MATCH(") + field.name() + ", " + Literal.of(words) + ")";
    }
  }

  /**
   * MATCH on a member of the objects in a nested column. It holds if some object matches.
   *
   * @param member its dotted path within an object
   */
  record MemberMatch(TableColumn objects, String member, String words, boolean phrase)
      implements SourcePredicate {
    /** The member's full name. */
    public String field() {
      return objects.name() + "." + member;
    }

    @Override
    public String toString() {
      return (phrase ? "MATCH_PHRASE(" : "MATCH(") + field() + ", " + Literal.of(words) + ")";
    }
  }

  /** QUERY_STRING. */
  record QueryString(String query) implements SourcePredicate {
    @Override
    public String toString() {
      return "QUERY_STRING(" + Literal.of(query) + ")";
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
