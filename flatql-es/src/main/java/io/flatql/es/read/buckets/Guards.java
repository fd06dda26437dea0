package io.flatql.es.read.buckets;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.pushdown.Dsl;
import io.flatql.es.pushdown.GroupQuery;
import io.flatql.es.pushdown.IndexedField;
import io.flatql.es.pushdown.Pushdown;
import io.flatql.es.pushdown.SourceKeywords;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.And;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Or;
import io.flatql.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Hands out the fields and queries that an aggregate may use, and collects what its request must
 * check for them: documents that the index misrepresents, and arrays.
 */
final class Guards {
  private final GroupScan scan;
  private final List<JsonNode> doubts = new ArrayList<>();
  private final Set<JsonNode> queries = new LinkedHashSet<>();
  private final Set<MappedField> scalars = new LinkedHashSet<>();

  Guards(GroupScan scan) {
    this.scan = scan;
    doubts.add(scan.guard());
  }

  /** Matches the documents that must be fetched, because the cluster may aggregate them wrongly. */
  JsonNode doubts() {
    return Dsl.or(doubts);
  }

  /** The fields whose values must be counted, to show that no document has several. */
  Set<MappedField> scalars() {
    return scalars;
  }

  /** Whether the cluster takes all the queries together, as a filter of branches repeats them. */
  boolean fitsInOneRequest() {
    return queries.isEmpty()
        || Pushdown.isSmallEnough(Dsl.and(scan.filter(), Dsl.or(queries), doubts()));
  }

  /** Whether a query reads {@code _source}, which holds all the objects of a document. */
  boolean readsSource() {
    return !SourceKeywords.namedIn(Dsl.or(Dsl.or(queries), doubts())).isEmpty();
  }

  /** The field whose doc values stand for a column, if there is one. */
  Optional<MappedField> values(Symbol column) {
    return scan.aggregatableValues(column).map(IndexedField::field);
  }

  /** Notes that the doc values of a column are used. */
  void use(Symbol column) {
    doubts.add(scan.aggregatableValues(column).orElseThrow().guard());
  }

  void doubt(JsonNode documents) {
    doubts.add(documents);
  }

  /** Notes that an array in the field would go unnoticed unless its values are counted. */
  void requireScalar(MappedField field) {
    if (scan.canHoldArray(field)) {
      scalars.add(field);
    }
  }

  /** Makes the request notice an array in the columns, unless the cluster cannot count values. */
  boolean watch(Collection<Symbol> columns) {
    List<Symbol> mapped = columns.stream().filter(column -> !scan.lacks(column)).toList();
    if (!mapped.stream().allMatch(this::canCount)) {
      return false;
    }
    for (Symbol column : mapped) {
      MappedField point = scan.countablePoints(column).orElse(null);
      if (point == null) {
        use(column);
        requireScalar(values(column).orElseThrow());
      } else if (scalars.stream().noneMatch(known -> known.name().equals(point.name()))) {
        requireScalar(point);
      }
    }
    return true;
  }

  private boolean canCount(Symbol column) {
    return values(column).isPresent() || scan.countablePoints(column).isPresent();
  }

  /** Whether {@link #query} would give a query, and leave no uncertain part. */
  boolean isExact(Expr condition) {
    GroupQuery query = scan.translate(condition);
    return query.rechecks().isEmpty() && query.watched().stream().allMatch(this::canCount);
  }

  /**
   * The query for a condition. If the cluster can only narrow it, the documents that it leaves
   * uncertain are doubted.
   */
  Optional<JsonNode> query(Expr condition) {
    if (condition.equals(Literal.TRUE)) {
      return Optional.of(Dsl.ALL);
    }
    GroupQuery query = scan.translate(condition);
    boolean isExact = query.rechecks().isEmpty();
    if ((!isExact && query.query().equals(scan.onlyInGroup(Dsl.ALL))) || !watch(query.watched())) {
      return Optional.empty();
    }
    doubts.add(Objects.requireNonNullElse(query.guard(), Dsl.NONE));
    if (!isExact) {
      doubts.add(Dsl.and(query.query(), Dsl.not(certain(condition))));
    }
    queries.add(query.query());
    return Optional.of(query.query());
  }

  /** Doubts what a condition of the scan leaves uncertain, unless that is all of its matches. */
  boolean recheck(Expr condition) {
    return !certain(condition).equals(Dsl.NONE) && query(condition).isPresent();
  }

  /** Matches only documents that meet the condition, though perhaps not all of them. */
  private JsonNode certain(Expr condition) {
    if (isExact(condition)) {
      return query(condition).orElseThrow();
    }
    if (condition instanceof And || condition instanceof Or) {
      List<JsonNode> parts = Items.map(condition.children(), this::certain);
      return condition instanceof And ? Dsl.and(parts) : Dsl.or(parts);
    }
    return Dsl.NONE;
  }
}
