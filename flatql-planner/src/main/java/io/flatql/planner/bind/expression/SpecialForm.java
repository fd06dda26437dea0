package io.flatql.planner.bind.expression;

import io.flatql.planner.syntax.SqlExpression;
import java.util.Arrays;
import java.util.Optional;

/** What is spelled like a call, but is bound by the binder itself and is in no registry. */
enum SpecialForm {
  GROUPING("grouping", "grouping_id"),
  UNNEST("unnest", "unlist"),
  MATCH("match"),
  MATCH_PHRASE("match_phrase"),
  SIMPLE_QUERY_STRING("simple_query_string"),
  QUERY_STRING("query_string", "query"),
  HIGHLIGHT("highlight"),
  KNN("knn"),

  TRY("try"),
  DICT_GET("dictGet"),
  DICT_GET_OR_DEFAULT("dictGetOrDefault"),
  DICT_HAS("dictHas");

  private final String spelling;
  private final String alias;

  SpecialForm(String spelling) {
    this(spelling, spelling);
  }

  SpecialForm(String spelling, String alias) {
    this.spelling = spelling;
    this.alias = alias;
  }

  static Optional<SpecialForm> of(SqlExpression.Call call) {
    return Arrays.stream(values()).filter(form -> form.isCalledBy(call)).findFirst();
  }

  boolean isCalledBy(SqlExpression.Call call) {
    return spelling.equalsIgnoreCase(call.name()) || alias.equalsIgnoreCase(call.name());
  }

  /** The name as the manual spells it. */
  String spelling() {
    return spelling;
  }
}
