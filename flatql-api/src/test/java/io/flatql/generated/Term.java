package io.flatql.generated;

/** An expression of a generated statement. */
record Term(String sql, ValueKind kind, boolean isList) {
  Term(String sql, ValueKind kind) {
    this(sql, kind, false);
  }

  boolean isExactNumber() {
    return kind == ValueKind.INTEGER || kind == ValueKind.BIGINT;
  }

  @Override
  public String toString() {
    return sql;
  }
}
