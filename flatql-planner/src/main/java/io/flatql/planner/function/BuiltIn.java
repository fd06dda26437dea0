package io.flatql.planner.function;

/** The built-in functions that some code must recognise or call. Aliases share one constant. */
public enum BuiltIn {
  PLUS("+"),
  MINUS("-"),
  TIMES("*"),
  DIVIDE("/"),
  INTEGER_DIVIDE("//"),
  MODULO("%"),
  ABS("abs"),
  FLOOR("floor"),
  CEIL("ceil"),
  ROUND("round"),
  TRUNC("trunc"),
  LN("ln"),
  LOG10("log10"),
  LOG2("log2"),
  LIKE("like"),
  ILIKE("ilike"),
  REGEXP_FULL_MATCH("regexp_full_match"),
  REGEXP_MATCHES("regexp_matches"),
  STARTS_WITH("starts_with"),
  ENDS_WITH("ends_with"),
  CONTAINS("contains"),
  CIDR_MATCH("cidr_match"),
  LOWER("lower"),
  UPPER("upper"),
  GEO_DISTANCE("geo_distance"),
  LENGTH("length"),
  SUBSTRING("substring"),
  RIGHT("right"),
  LEFT("left"),
  CONCAT_WS("concat_ws"),
  DATE_PART("date_part"),
  DATE_DIFF("date_diff"),
  DATE_TRUNC("date_trunc"),
  TIME_BUCKET("time_bucket"),
  TIMEZONE("timezone"),
  EPOCH_MS("epoch_ms"),
  STRFTIME("strftime"),
  DAYNAME("dayname"),
  MONTHNAME("monthname"),
  LAST_DAY("last_day"),
  RANGE("range"),
  LIST_VALUE("list_value"),
  LIST_CONCAT("list_concat"),
  LIST_CONTAINS("list_contains"),
  JSON_EXTRACT_STRING("json_extract_string"),
  LIST_HAS_ANY("list_has_any"),
  LIST_HAS_ALL("list_has_all"),
  LIST_SLICE("list_slice"),
  LIST_DISTINCT("list_distinct"),
  SUBSCRIPT("[]"),
  GENERATE_SERIES("generate_series"),
  ROW("row"),
  STRUCT_PACK("struct_pack"),
  STRUCT_EXTRACT("struct_extract"),
  COUNT("count"),
  SUM("sum"),
  AVG("avg"),
  MIN("min"),
  MAX("max"),
  QUANTILE_DISC("quantile_disc"),
  COUNT_IF("count_if"),
  BOOL_AND("bool_and"),
  BOOL_OR("bool_or"),
  LEAST("least"),
  GREATEST("greatest"),
  VAR_SAMP("var_samp"),
  VAR_POP("var_pop"),
  STDDEV_SAMP("stddev_samp"),
  STDDEV_POP("stddev_pop"),
  FIRST("first"),
  LAST("last"),
  LIST("list"),
  ROW_NUMBER("row_number"),
  RANK("rank"),
  DENSE_RANK("dense_rank"),
  ARG_MIN("arg_min"),
  ARG_MAX("arg_max"),
  FIRST_VALUE("first_value"),
  LAST_VALUE("last_value"),
  /** Like {@link #ROW_NUMBER}, but the numbers need only differ. SQL cannot call it. */
  ROW_IDENTITY("row_identity"),
  /** Any other function. It is known only by its traits. */
  OTHER("");

  private final String sqlName;

  BuiltIn(String sqlName) {
    this.sqlName = sqlName;
  }

  /** The identity of the function that is declared under this name. */
  public static BuiltIn declaredAs(String name) {
    for (BuiltIn function : values()) {
      if (function.sqlName.equals(name)) {
        return function;
      }
    }
    return OTHER;
  }

  /** The name under which the function is declared. */
  public String sqlName() {
    return sqlName;
  }
}
