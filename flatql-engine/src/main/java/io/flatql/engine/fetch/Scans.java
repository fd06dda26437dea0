package io.flatql.engine.fetch;

import io.flatql.engine.data.context.ExecutionContext;
import io.flatql.engine.data.vector.Vector;
import io.flatql.engine.operator.BatchesOperator;
import io.flatql.engine.operator.ConcatOperator;
import io.flatql.engine.operator.FilterOperator;
import io.flatql.engine.operator.Operator;
import io.flatql.engine.source.Answer;
import io.flatql.engine.source.ScanRequest;
import io.flatql.engine.source.SourceTable;
import io.flatql.engine.source.TableScan;
import io.flatql.engine.source.Work;
import io.flatql.engine.trace.ScanTrace;
import io.flatql.engine.trace.StatementTrace;
import io.flatql.planner.collect.Items;
import io.flatql.planner.expression.Expr;
import io.flatql.planner.expression.Exprs;
import io.flatql.planner.expression.InList;
import io.flatql.planner.expression.KeyFilter;
import io.flatql.planner.expression.KeySet;
import io.flatql.planner.expression.Literal;
import io.flatql.planner.expression.Symbol;
import io.flatql.planner.plan.FilteredScan;
import io.flatql.planner.plan.PlanNode;
import io.flatql.planner.plan.Plans;
import io.flatql.planner.plan.Scan;
import io.flatql.planner.type.ListType;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Puts a statement's filtered scans to their sources, each count asked for only once. */
public final class Scans {
  private static final int SAMPLED_KEYS = 256;

  /** What a key costs the source to look up, where reading a row costs 1. */
  private static final double KEY_COST = 0.5;

  /** A key filter must cost less than this share of reading everything. */
  private static final double WORTHWHILE_SHARE = 0.7;

  /** A key is sent as a node of a tree, and its text is in each request that is in flight. */
  private static final long BYTES_PER_SENT_KEY = 96;

  private static final int COPIES_OF_KEYS = 8;

  private final ExecutionContext context;
  private final StatementTrace trace;
  private final Sizes sizes;
  private final Map<FilteredScan, LongSupplier> counts = new HashMap<>();
  private final Map<FilteredScan, FilteredScan> weighed = new HashMap<>();
  private final Set<KeySet> reserved = Collections.newSetFromMap(new IdentityHashMap<>());

  public Scans(ExecutionContext context, StatementTrace trace) {
    this.context = context;
    this.trace = trace;
    this.sizes = Sizes.of(context.options());
  }

  public static SourceTable table(Scan scan) {
    return (SourceTable) scan.table();
  }

  /** Whether join keys could narrow any table of the plan. */
  public static boolean anyUsesKeys(PlanNode plan) {
    return Plans.contains(plan, node -> node instanceof Scan scan && table(scan).usesKeys());
  }

  /**
   * Reads at least the wanted columns of all rows. A long list of keys goes in batches, each of
   * which finds its own rows, since a source would otherwise look up every key again for every
   * page.
   */
  public Operator read(FilteredScan original, Set<Symbol> wanted) {
    FilteredScan scan = withWorthwhileKeys(original);
    KeyFilter hint =
        scan.conditions().stream()
            .filter(KeyFilter.class::isInstance)
            .map(KeyFilter.class::cast)
            .filter(
                keys ->
                    keys.keys().values().size() > sizes.page()
                        && !(keys.key().type() instanceof ListType))
            .findFirst()
            .orElse(null);
    if (hint == null) {
      return open(
              scan,
              prepare(original, wanted),
              Work.AnyRows.ALL,
              scan.scan().outputs().stream().filter(wanted::contains).toList())
          .orElseThrow();
    }
    table(scan.scan()).expectSeveralReads();
    trace(scan.scan()).addNote("the keys were sent in batches");
    Set<Symbol> keyColumns = Exprs.symbols(hint);
    List<Symbol> outputs =
        scan.scan().outputs().stream()
            .filter(column -> wanted.contains(column) || keyColumns.contains(column))
            .toList();
    FilteredScan rest = scan.only(condition -> !condition.equals(hint));
    List<FetchedKeys> batches =
        ((FetchedKeys) hint.keys()).inBatches((int) sizes.page(), context.cancellation());
    return new ConcatOperator(
        outputs,
        Items.map(
            batches,
            (FetchedKeys keys) ->
                () -> readExactly(rest, new KeyFilter(hint.key(), keys), outputs)));
  }

  /** A source may return more than a hint asks for, which two batches would then both have. */
  private Operator readExactly(FilteredScan scan, KeyFilter batch, List<Symbol> outputs) {
    List<Expr> keys = Items.map(batch.keys().values(), key -> new Literal(key, batch.key().type()));
    return new FilterOperator(
        open(scan, request(scan.and(batch), outputs), Work.AnyRows.ALL, outputs).orElseThrow(),
        new InList(batch.key(), keys));
  }

  /** Opens the read, if the source accepts the work. */
  public Optional<Operator> open(
      FilteredScan scan, TableScan ways, Work work, List<Symbol> layout) {
    Answer answer = ways.offer(work);
    if (answer instanceof Answer.Declined declined) {
      trace(scan.scan()).addNotPushed(work.toString(), declined.reason());
      return Optional.empty();
    }
    Answer.Read read = (Answer.Read) answer;
    if (trace.isDryRun()) {
      read.describe();
      return Optional.of(BatchesOperator.empty(layout));
    }
    return Optional.of(read.open());
  }

  /** The source's ways to read the wanted columns. */
  public TableScan prepare(FilteredScan scan, Set<Symbol> wanted) {
    List<Symbol> outputs = scan.scan().outputs().stream().filter(wanted::contains).toList();
    return request(withWorthwhileKeys(scan), outputs);
  }

  /** Shows the tables the conditions of every scan, and reads no rows. */
  public static void announce(PlanNode plan, ExecutionContext context) {
    Scans dryRun = new Scans(context, new StatementTrace(true, 0));
    for (Scan scan : Plans.findEverywhere(plan, Scan.class)) {
      dryRun.prepare(FilteredScan.in(plan, scan), Set.of());
    }
  }

  /** Starts to count the rows that a read would fetch. */
  public LongSupplier count(FilteredScan scan) {
    return countAsItIs(withWorthwhileKeys(scan));
  }

  /** Starts to count the distinct values of a column, roughly. */
  public LongSupplier countDistinct(FilteredScan scan, Symbol column) {
    return request(withWorthwhileKeys(scan), List.of(column)).estimateDistinct(column);
  }

  public ScanTrace trace(Scan scan) {
    return trace.scan(scan.table().name(), scan.alias());
  }

  private TableScan request(FilteredScan filtered, List<Symbol> outputs) {
    Scan scan = filtered.scan();
    return table(scan)
        .scan(
            new ScanRequest(scan.columns(), filtered.conditions(), outputs, trace(scan)), context);
  }

  private LongSupplier countAsItIs(FilteredScan scan) {
    return counts.computeIfAbsent(scan, key -> once(request(key, List.of()).estimateRows()));
  }

  /** The scan without the key filters that would cost more than they save. */
  private FilteredScan withWorthwhileKeys(FilteredScan scan) {
    if (scan.conditions().stream().noneMatch(KeyFilter.class::isInstance)) {
      return scan;
    }
    return weighed.computeIfAbsent(
        scan,
        key -> {
          FilteredScan plain = scan.only(condition -> !(condition instanceof KeyFilter));
          return scan.only(
              condition ->
                  !(condition instanceof KeyFilter hint)
                      || (pays(hint, plain) && fits(hint, plain)));
        });
  }

  private boolean pays(KeyFilter hint, FilteredScan plain) {
    FetchedKeys keys = (FetchedKeys) hint.keys();
    long count = keys.values().size();
    if (count <= sizes.page() / 128 || (keys.isSelective() && count <= sizes.page())) {
      return true;
    }
    long rows = countAsItIs(plain).getAsLong();
    if (rows <= sizes.page() && count <= sizes.page()) {
      return true;
    }
    double saved = WORTHWHILE_SHARE * rows - KEY_COST * count;
    if (saved > 0) {
      FetchedKeys sample = keys.sample(SAMPLED_KEYS);
      long matched = countAsItIs(plain.and(new KeyFilter(hint.key(), sample))).getAsLong();
      if ((double) matched * count / sample.values().size() < saved) {
        return true;
      }
    }
    trace(plain.scan())
        .addNotPushed(hint.toString(), "sending " + count + " keys would cost more than it saves");
    return false;
  }

  /** Reserves what the keys take as part of the source's requests, until the statement ends. */
  private boolean fits(KeyFilter hint, FilteredScan plain) {
    Vector keys = ((FetchedKeys) hint.keys()).vector();
    if (keys.length() <= sizes.page()
        || reserved.contains(hint.keys())
        || context
            .reserve("join keys")
            .tryGrow(BYTES_PER_SENT_KEY * keys.length() + COPIES_OF_KEYS * keys.byteSize())) {
      reserved.add(hint.keys());
      return true;
    }
    trace(plain.scan())
        .addNotPushed(hint.toString(), "the memory budget has no room to send so many keys");
    return false;
  }

  private static LongSupplier once(LongSupplier pending) {
    AtomicLong known = new AtomicLong(-1);
    return () -> {
      if (known.get() < 0) {
        known.set(pending.getAsLong());
      }
      return known.get();
    };
  }
}
