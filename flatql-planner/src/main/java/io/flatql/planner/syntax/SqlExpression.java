package io.flatql.planner.syntax;

import io.flatql.planner.error.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression. Operators and special forms that are only another spelling of a function are
 * {@link Call}s, and every negated predicate ({@code NOT IN}, {@code IS NOT NULL}, ...) is a {@link
 * Not} around the plain one.
 */
public sealed interface SqlExpression {

  Span span();

  /** {@code NULL}. */
  record NullLiteral(Span span) implements SqlExpression {}

  /** {@code TRUE} or {@code FALSE}. */
  record BooleanLiteral(boolean value, Span span) implements SqlExpression {}

  /**
   * A number.
   *
   * @param text as {@code BigDecimal} reads it; a minus sign directly before a number is part of it
   */
  record NumberLiteral(String text, Span span) implements SqlExpression {}

  /** A string, with its escapes resolved. */
  record StringLiteral(String value, Span span) implements SqlExpression {}

  /**
   * {@code ?} or {@code $1}.
   *
   * @param index from 0; question marks are numbered in the order of the text
   */
  record PositionalParameter(int index, Span span) implements SqlExpression {}

  /** {@code :name} or {@code $name}. */
  record NamedParameter(String name, Span span) implements SqlExpression {}

  /** A dotted name: any mix of table, column, object path and struct field. */
  record Name(List<Identifier> parts, Span span) implements SqlExpression {
    public Name {
      parts = List.copyOf(parts);
    }
  }

  /** {@code [qualifier.]* [EXCLUDE ...] [REPLACE ...] [RENAME ...]}. */
  record Star(
      List<Identifier> qualifier,
      List<Name> exclude,
      List<Replacement> replace,
      List<Renaming> rename,
      Span span)
      implements SqlExpression {
    public Star {
      qualifier = List.copyOf(qualifier);
      exclude = List.copyOf(exclude);
      replace = List.copyOf(replace);
      rename = List.copyOf(rename);
    }

    /** A bare {@code *}. */
    public static Star of(Span span) {
      return new Star(List.of(), List.of(), List.of(), List.of(), span);
    }
  }

  /** {@code REPLACE (expression AS column)}. */
  record Replacement(SqlExpression expression, Identifier column) {}

  /** {@code RENAME (column AS name)}. */
  record Renaming(Name column, Identifier name) {}

  /**
   * A call of a scalar, aggregate or window function, or an operator under its symbol.
   *
   * @param name in lower case
   * @param arguments a lone {@link Star} for {@code count(*)}
   */
  record Call(String name, List<SqlExpression> arguments, CallClauses clauses, Span span)
      implements SqlExpression {
    public Call {
      arguments = List.copyOf(arguments);
    }

    /** A call with nothing but arguments. */
    public static Call of(String name, List<SqlExpression> arguments, Span span) {
      return new Call(name, arguments, CallClauses.NONE, span);
    }
  }

  /** Two or more conditions that must all hold. */
  record And(List<SqlExpression> operands, Span span) implements SqlExpression {
    public And {
      operands = List.copyOf(operands);
    }
  }

  /** Two or more conditions of which one must hold. */
  record Or(List<SqlExpression> operands, Span span) implements SqlExpression {
    public Or {
      operands = List.copyOf(operands);
    }
  }

  /** {@code NOT operand}. */
  record Not(SqlExpression operand, Span span) implements SqlExpression {}

  /** A comparison. {@code x IS TRUE} is {@code CAST(x AS BOOLEAN) IS NOT DISTINCT FROM TRUE}. */
  record Comparison(ComparisonOperator operator, SqlExpression left, SqlExpression right, Span span)
      implements SqlExpression {}

  /** The comparison operators. */
  enum ComparisonOperator {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    DISTINCT,
    NOT_DISTINCT
  }

  /** {@code operand IS NULL}. */
  record IsNull(SqlExpression operand, Span span) implements SqlExpression {}

  /** {@code operand BETWEEN low AND high}. */
  record Between(SqlExpression operand, SqlExpression low, SqlExpression high, Span span)
      implements SqlExpression {}

  /** {@code operand LIKE pattern [ESCAPE escape]} and its relatives. */
  record Like(
      PatternKind kind,
      SqlExpression operand,
      SqlExpression pattern,
      @Nullable SqlExpression escape,
      Span span)
      implements SqlExpression {}

  /** How a {@link Like} reads its pattern. */
  enum PatternKind {
    LIKE,
    ILIKE,
    SIMILAR_TO
  }

  /** {@code operand IN (values)}. A parameter among the values may stand for a collection. */
  record InList(SqlExpression operand, List<SqlExpression> values, Span span)
      implements SqlExpression {
    public InList {
      values = List.copyOf(values);
    }
  }

  /**
   * {@code operand operator ANY|ALL (query)}. {@code IN (query)} is {@code = ANY}, and {@code ANY
   * (list)} ranges over a query that unnests the list.
   */
  record Quantified(
      ComparisonOperator operator, boolean all, SqlExpression operand, SqlQuery query, Span span)
      implements SqlExpression {}

  /** {@code EXISTS (query)}. */
  record Exists(SqlQuery query, Span span) implements SqlExpression {}

  /** A query that yields one value. */
  record Subquery(SqlQuery query, Span span) implements SqlExpression {}

  /** {@code ARRAY(query)}: the query's one column as a list, in the query's order. */
  record ListSubquery(SqlQuery query, Span span) implements SqlExpression {}

  /** {@code CASE [operand] WHEN ... THEN ... [ELSE otherwise] END}. */
  record Case(
      @Nullable SqlExpression operand,
      List<When> branches,
      @Nullable SqlExpression otherwise,
      Span span)
      implements SqlExpression {
    public Case {
      branches = List.copyOf(branches);
    }
  }

  /** One branch of a {@link Case}. */
  record When(SqlExpression condition, SqlExpression result) {}

  /**
   * {@code CAST}, {@code ::} or a typed literal such as {@code DATE '2026-10-01'}.
   *
   * @param lenient true for {@code TRY_CAST}
   */
  record Cast(SqlExpression operand, TypeName type, boolean lenient, Span span)
      implements SqlExpression {}

  /** {@code (a, b)} or {@code ROW(a, b)}. */
  record Row(List<SqlExpression> values, Span span) implements SqlExpression {
    public Row {
      values = List.copyOf(values);
    }
  }

  /** A struct literal or {@code struct_pack(name := value)}; the two lists run in parallel. */
  record Struct(List<Identifier> names, List<SqlExpression> values, Span span)
      implements SqlExpression {
    public Struct {
      names = List.copyOf(names);
      values = List.copyOf(values);
    }
  }

  /** {@code x -> body} or {@code lambda x, i: body}, as an argument of a {@link LambdaFunction}. */
  record Lambda(List<Identifier> parameters, SqlExpression body, Span span)
      implements SqlExpression {}

  /** An expression whose aggregates all have one more FILTER, as in a column of PIVOT. */
  record Filtered(SqlExpression operand, SqlExpression condition, Span span)
      implements SqlExpression {}

  /** A field of something that is not a plain {@link Name}: {@code items[1].price}. */
  record Field(SqlExpression operand, Identifier field, Span span) implements SqlExpression {}
}
