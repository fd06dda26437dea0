package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.profile.Capability;
import io.flatql.planner.error.QueryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the queries that test one column's values. It adds to the query on the index entries the
 * documents whose entries misrepresent them. The queries are right for a list too, in which some
 * element must pass.
 */
final class CellQueries {
  /** For so few values it pays to look for their words among the unindexed documents. */
  private static final int MOST_NARROWED_VALUES = 16;

  private final MappedField field;
  private final IndexLimits limits;
  private final EntryQueries entries;
  private final TextQueries text;
  private final @Nullable IndexedField indexed;

  CellQueries(MappedField field, IndexLimits limits) {
    this.field = field;
    this.limits = limits;
    this.entries = new EntryQueries(limits);
    this.text = new TextQueries(field, limits);
    this.indexed = searchable(field, limits);
  }

  /** Matches the documents with a value that the cluster left out of the field that is searched. */
  JsonNode ignored() {
    return indexed == null ? Dsl.NONE : indexed.ignored();
  }

  /** The documents in which some value passes the test. */
  GradedQuery passing(ValueTest test) {
    if (indexed == null) {
      return text.passing(test, obstacle());
    }
    GradedQuery found = onEntries(indexed, test);
    JsonNode hidden = Dsl.or(indexed.ignored(), indexed.predating());
    if (test instanceof ValueTest.OneOf oneOf && oneOf.values().size() <= MOST_NARROWED_VALUES) {
      hidden = Dsl.and(hidden, text.candidates(test));
    }
    return new GradedQuery(
        Dsl.or(found.query(), hidden), Dsl.or(indexed.guard(), found.guard()), found.flaw());
  }

  /** The documents that have values, of which none passes the test. */
  GradedQuery failing(ValueTest test) {
    if (indexed == null && text.isSearchable()) {
      GradedQuery others = passing(test).complement();
      return others.isExact() ? GradedQuery.and(List.of(isNull(false), others)) : others;
    }
    if (indexed == null || !hasEntryForEachCell()) {
      return GradedQuery.notPushed(obstacle());
    }
    GradedQuery found = onEntries(indexed, test);
    if (!found.isExact()) {
      return new GradedQuery(Dsl.ALL, Dsl.NONE, found.flaw());
    }
    JsonNode others = Dsl.and(exists(indexed.field()), Dsl.not(found.query()));
    JsonNode guard = Dsl.or(indexed.guard(), found.guard());
    return new GradedQuery(Dsl.or(others, guard), guard, null);
  }

  /** The documents whose cell is NULL, or those whose cell is not. */
  GradedQuery isNull(boolean wanted) {
    boolean isNested = field.type() == FieldType.NESTED;
    if ((isNested && field.isIndexed() && limits.allows(Capability.EXPENSIVE_QUERIES))
        || text.isSearchable()) {
      JsonNode present = isNested ? Dsl.nested(field.name(), Dsl.ALL) : exists(field);
      return GradedQuery.exact(wanted ? Dsl.not(present) : present);
    }
    if (indexed == null || !hasEntryForEachCell()) {
      return GradedQuery.notPushed(obstacle());
    }
    JsonNode present = Dsl.or(exists(indexed.field()), indexed.ignored(), indexed.predating());
    JsonNode query = wanted ? Dsl.or(Dsl.not(present), indexed.standIns()) : present;
    return new GradedQuery(query, indexed.standIns(), null);
  }

  private GradedQuery onEntries(IndexedField searched, ValueTest test) {
    try {
      return entries.translate(searched.field(), test);
    } catch (QueryException e) {
      // Only a row that the statement needs may fail it, and the engine will see to that.
      return GradedQuery.notPushed("the cluster cannot compute " + test.operand());
    }
  }

  private boolean hasEntryForEachCell() {
    return field.type() != FieldType.FLATTENED_KEY && field.type() != FieldType.JOIN_PARENT;
  }

  private String obstacle() {

    if (field.type() == FieldType.TEXT && field.isIndexed()) {
      return field.name() + " is a text field with no keyword sub-field";
    }
    return field.isIndexed() || field.origin() == ValueOrigin.RUNTIME
        ? "the cluster cannot test " + field.name() + " (" + field.mappingType() + ") that way"
        : field.name() + " is not indexed";
  }

  private static JsonNode exists(MappedField field) {
    return field.type() == FieldType.ID ? Dsl.ALL : Dsl.exists(field.root());
  }

  private static @Nullable IndexedField searchable(MappedField field, IndexLimits limits) {
    boolean isJoin = field.type() == FieldType.JOIN_NAME || field.type() == FieldType.JOIN_PARENT;
    return IndexedField.searchable(field)
        .filter(found -> !isJoin || limits.allows(Capability.RICH_QUERIES))
        .filter(found -> found.field().isIndexed() || limits.allows(Capability.EXPENSIVE_QUERIES))
        .orElse(null);
  }
}
