package io.flatql.planner.syntax;

import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** The views that a statement can name. Inside a view, its own name means the table. */
public final class Views {
  public static final Views NONE = new Views(new TreeMap<>(String.CASE_INSENSITIVE_ORDER), "");

  private final Map<String, SqlQuery> byName;
  private final String current;

  private Views(Map<String, SqlQuery> byName, String current) {
    this.byName = byName;
    this.current = current;
  }

  /**
   * These views and one more, in place of any of that name.
   *
   * @throws QueryException if the view would read itself through others
   */
  public Views with(String name, SqlQuery definition) {
    Map<String, SqlQuery> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(byName);
    all.remove(name);
    all.put(name, definition);
    Views views = new Views(all, "");
    for (String other : views.inside(name).reachedFrom(TableNames.in(definition), TableNames::in)) {
      if (other.equalsIgnoreCase(name)) {
        throw new QueryException(
            ErrorCode.INVALID_STATEMENT,
            "The view " + name + " would read itself through another view");
      }
    }
    return views;
  }

  /** The views as the definition of one of them sees them. */
  public Views inside(String view) {
    return new Views(byName, view);
  }

  public Optional<SqlQuery> find(String name) {
    return name.equalsIgnoreCase(current)
        ? Optional.empty()
        : Optional.ofNullable(byName.get(name));
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** Every view that the statement may read, directly or through others, in order of name. */
  public Set<String> mentionedBy(SqlStatement statement) {
    return byName.isEmpty()
        ? Set.of()
        : reachedFrom(TableNames.withCommonTables(statement), TableNames::withCommonTables);
  }

  /** The tables that the statement and its views name. */
  public Set<String> tablesOf(SqlStatement statement) {
    Set<String> tables = TableNames.in(statement);
    Set<String> views = reachedFrom(tables, TableNames::in);
    tables.removeIf(views::contains);
    for (String view : views) {
      TableNames.in(find(view).orElseThrow()).stream()
          .filter(name -> inside(view).find(name).isEmpty())
          .forEach(tables::add);
    }
    return tables;
  }

  private Set<String> reachedFrom(Set<String> names, Function<SqlStatement, Set<String>> namesIn) {
    Set<String> reached = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Deque<String> open = new ArrayDeque<>();
    names.stream().filter(name -> find(name).isPresent()).forEach(open::add);
    while (!open.isEmpty()) {
      String view = open.remove();
      if (reached.add(view)) {
        namesIn.apply(Objects.requireNonNull(byName.get(view))).stream()
            .filter(name -> inside(view).find(name).isPresent())
            .forEach(open::add);
      }
    }
    return reached;
  }
}
