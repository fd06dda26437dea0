package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import io.flatql.engine.source.Grade;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.es.mapping.ConcreteIndex;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.IndexGroup;
import io.flatql.es.mapping.MappedField;
import io.flatql.es.profile.Capability;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.KeyFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides what the cluster does of a scan's conditions. */
public final class Pushdown {
  private Pushdown() {}

  /**
   * Translates a scan for some indices of a table.
   *
   * @param table all the indices that a search of the table reaches
   */
  public static ScanQuery translate(
      List<ConcreteIndex> indices,
      List<ConcreteIndex> table,
      ScanRequest request,
      Set<Capability> capabilities) {
    List<IndexGroup> groups = IndexGroup.of(indices, request.columns().values());
    List<GroupTranslation> translations =
        Items.map(groups, group -> new GroupTranslation(group, table, request, capabilities));
    List<GroupTranslation> live = translations.stream().filter(GroupTranslation::canMatch).toList();
    JsonNode timeFilter = Dsl.or(Items.map(live, GroupTranslation::timeFilter));
    List<GroupQuery> queries = Items.map(live, GroupTranslation::query);
    Set<Capability> usable = new HashSet<>(capabilities);
    if (queries.stream().anyMatch(group -> !SourceKeywords.namedIn(group.query()).isEmpty())) {
      // ES|QL cannot define them, and its filter would match nothing.
      usable.remove(Capability.ESQL);
    }
    return new ScanQuery(
        queries,
        live.isEmpty() ? List.of() : live.get(0).routing(),
        live.isEmpty() || timeFilter.equals(Dsl.ALL) ? null : timeFilter,
        usable,
        remainder(request.conditions(), live),
        trace -> explain(request.conditions(), live.isEmpty() ? translations : live, trace));
  }

  /** Translates the conditions for one group of the table's indices. */
  public static GroupQuery translate(
      IndexGroup group,
      List<ConcreteIndex> table,
      ScanRequest request,
      Set<Capability> capabilities) {
    return new GroupTranslation(group, table, request, capabilities).query();
  }

  /** Whether every node takes a query of that many clauses. */
  public static boolean isSmallEnough(JsonNode query) {
    return IndexLimits.clauses(query) <= IndexLimits.MOST_CLAUSES;
  }

  /** What the cluster can do with a field, in a few words. */
  public static String describe(MappedField field) {
    List<String> work = new ArrayList<>();
    IndexedField searched = IndexedField.searchable(field).orElse(null);
    if (field.type() == FieldType.NESTED) {
      work.add("filters on members");
    } else if (field.type() == FieldType.FLATTENED) {
      work.add("equality on keys");
    } else if (searched != null) {
      work.add(testsEqualityOnly(searched.field()) ? "equality" : "filters");
    } else if (field.type() == FieldType.TEXT && field.isIndexed()) {
      work.add("equality, patterns");
    }
    IndexedField.docValues(field)
        .ifPresent(values -> work.add(values.sortsLikeSql() ? "sorts, groups" : "groups"));
    if (field.type() == FieldType.TEXT && field.isIndexed()) {
      work.add("full text");
    }
    return work.isEmpty() ? "nothing" : String.join(", ", work);
  }

  private static boolean testsEqualityOnly(MappedField field) {
    return switch (field.type()) {
      case VERSION, JOIN_NAME, JOIN_PARENT, FLATTENED_KEY, ID, ROUTING -> true;
      default -> field.hasNormalizer();
    };
  }

  private static Map<Expr, Grade> remainder(List<Expr> conditions, List<GroupTranslation> groups) {
    Map<Expr, Grade> remainder = new LinkedHashMap<>();
    for (int i = 0; i < conditions.size(); i++) {
      for (GroupTranslation group : groups) {
        GradedQuery graded = group.grade(i);
        String flaw = graded.flaw();
        if (flaw != null) {
          Grade grade =
              new Grade(graded.isPushed() ? Grade.Level.SUPERSET : Grade.Level.NOT_PUSHED, flaw);
          remainder.merge(conditions.get(i), grade, (old, next) -> old.narrows() ? next : old);
        }
      }
    }
    return remainder;
  }

  private static void explain(
      List<Expr> conditions, List<GroupTranslation> groups, ScanTrace trace) {
    for (int i = 0; i < conditions.size(); i++) {
      Expr condition = conditions.get(i);
      for (GroupTranslation group : groups) {
        GradedQuery graded = group.grade(i);
        String flaw = graded.flaw();
        if (flaw != null && !graded.isPushed()) {
          trace.addNotPushed(condition.toString(), flaw);
        } else if (condition instanceof KeyFilter filter) {
          trace.addKeyFilter(filter.keys());
        } else {
          trace.addPushed(condition.toString());
          if (flaw != null) {
            trace.addNote(condition + " is checked again in the engine: " + flaw);
          }
        }
      }
    }
  }
}
