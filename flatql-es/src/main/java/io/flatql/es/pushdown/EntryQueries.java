package io.flatql.es.pushdown;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.flatql.es.mapping.FieldType;
import io.flatql.es.mapping.MappedField;
import io.flatql.planner.expression.Call;
import io.flatql.planner.type.ScalarType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Picks the queries for a field's type. They find the documents with an index entry that passes.
 */
final class EntryQueries {
  private static final Pattern DIGITS = Pattern.compile("0|-?[1-9]\\d{0,18}");

  private final IndexLimits limits;

  EntryQueries(IndexLimits limits) {
    this.limits = limits;
  }

  GradedQuery translate(MappedField field, ValueTest test) {
    ValueScale scale = ValueScale.of(field);
    boolean isText = Operands.elementType(test.operand().type()) == ScalarType.VARCHAR;
    if (isText
        && test.operand() instanceof Call
        && (scale == null || test.asMatches() != null || test instanceof ValueTest.InBlocks)) {
      return GradedQuery.notPushed(Operands.obstacle(test.operand()));
    }
    boolean testsText = isText && !(test.operand() instanceof Call);
    if (scale != null && testsText && !field.type().sqlType().isInteger()) {
      return GradedQuery.notPushed(
          field.name() + " is compared as text, but is not mapped as text");
    }
    if (test instanceof ValueTest.UnknownKeys keys) {
      return GradedQuery.superset(
          field.type() == FieldType.ID
              ? Dsl.object("ids", Dsl.object("values", keys.placeholder()))
              : Dsl.onField("terms", field.name(), keys.placeholder()),
          "the keys are not known yet");
    }
    if (scale != null) {
      return testsText
          ? asDigits(field, scale, test)
          : new ScaleQueries(field, scale, limits.maxTerms()).translate(test);
    }
    return switch (field.type()) {
      case IP -> IpQueries.translate(field, test, limits);
      case ID, JOIN_NAME, JOIN_PARENT ->
          test instanceof ValueTest.OneOf oneOf
              ? identifiers(field, oneOf.values())
              : GradedQuery.notPushed(
                  "the cluster can test " + field.name() + " only for equality");
      default -> new KeywordQueries(field, limits).translate(test);
    };
  }

  /** An integer field that is cast to text, or whose column is text in another index. */
  private GradedQuery asDigits(MappedField field, ValueScale scale, ValueTest test) {
    if (!(test instanceof ValueTest.OneOf oneOf)) {
      return GradedQuery.notPushed(
          field.name() + " is compared as text, but is mapped as a number");
    }
    List<Object> numbers = new ArrayList<>();
    for (Object value : oneOf.values()) {
      if (DIGITS.matcher((String) value).matches()) {
        numbers.add(new BigDecimal((String) value));
      }
    }
    return new ScaleQueries(field, scale, limits.maxTerms()).oneOf(numbers);
  }

  private GradedQuery identifiers(MappedField field, List<Object> values) {
    List<JsonNode> terms =
        values.stream()
            .filter(value -> !value.equals(""))
            .<JsonNode>map(value -> TextNode.valueOf((String) value))
            .toList();
    if (field.type() == FieldType.ID) {
      return GradedQuery.exact(Dsl.ids(terms, limits.maxIds()));
    }
    if (field.type() == FieldType.JOIN_NAME) {
      return GradedQuery.exact(Dsl.terms(field.root(), terms, limits.maxTerms()));
    }
    List<JsonNode> byRelation = new ArrayList<>();
    for (Map.Entry<String, JsonNode> relation : field.definition().path("relations").properties()) {
      byRelation.add(Dsl.terms(field.root() + "#" + relation.getKey(), terms, limits.maxTerms()));
    }
    return GradedQuery.superset(Dsl.or(byRelation), "a parent is indexed under its own id too");
  }
}
