package io.flatql.internal.dictionary;

import io.flatql.engine.data.context.Cancellation;
import io.flatql.engine.data.memory.StatementMemory;
import io.flatql.engine.source.SourceSession;
import io.flatql.engine.source.SourceTable;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.expression.Dictionary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** An immutable set of dictionaries, named without regard to case. */
public final class Dictionaries {
  public static final Dictionaries NONE =
      new Dictionaries(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));

  private final SortedMap<String, RefreshedDictionary> byName;

  private Dictionaries(SortedMap<String, RefreshedDictionary> byName) {
    this.byName = byName;
  }

  /** These and one more, which replaces any of the same name. */
  public Dictionaries with(String name, RefreshedDictionary dictionary) {
    SortedMap<String, RefreshedDictionary> more = new TreeMap<>(byName);
    more.put(name, dictionary);
    return new Dictionaries(more);
  }

  /** One statement's session, with these dictionaries beside its tables. */
  public SourceSession beside(
      SourceSession tables, Cancellation cancellation, StatementMemory memory) {
    return new Session(tables, cancellation, memory);
  }

  private final class Session implements SourceSession {
    private final SourceSession tables;
    private final Cancellation cancellation;
    private final StatementMemory memory;

    /** A refresh during the statement must not change what it sees. */
    private final Map<RefreshedDictionary, Dictionary> seen = new HashMap<>();

    Session(SourceSession tables, Cancellation cancellation, StatementMemory memory) {
      this.memory = memory;
      this.tables = tables;
      this.cancellation = cancellation;
    }

    @Override
    public Dictionary dictionary(String name) {
      RefreshedDictionary dictionary = byName.get(name);
      if (dictionary == null) {
        throw QueryException.unknown(
            ErrorCode.UNKNOWN_TABLE, "dictionary", name, byName.keySet(), Span.NONE);
      }
      return seen.computeIfAbsent(dictionary, this::await);
    }

    /** The statement that loads the rows must not have to wait for this one to end. */
    private Dictionary await(RefreshedDictionary dictionary) {
      memory.pause();
      try {
        return cancellation.await(dictionary.current());
      } finally {
        memory.resume();
      }
    }

    @Override
    public SourceTable table(String name) {
      return tables.table(name);
    }

    @Override
    public void expect(Supplier<Set<String>> names) {
      tables.expect(names);
    }

    @Override
    public List<Entry> tables() {
      return tables.tables();
    }

    @Override
    public void confirm() {
      tables.confirm();
    }

    @Override
    public boolean refresh() {
      return tables.refresh();
    }

    @Override
    public void close() {
      tables.close();
    }
  }
}
