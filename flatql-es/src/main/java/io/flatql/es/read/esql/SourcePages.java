package io.flatql.es.read.esql;

import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.decode.HitLocation;
import io.flatql.es.decode.HitPage;
import io.flatql.es.decode.PageDecoder;
import io.flatql.es.esql.EsqlCommand;
import io.flatql.es.esql.EsqlQuery;
import io.flatql.es.mapping.ValueOrigin;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.HitForm;
import io.flatql.es.table.ResolvedTable;
import io.flatql.planner.collect.Items;
import io.flatql.planner.error.ErrorCode;
import io.flatql.planner.error.QueryException;
import io.flatql.planner.expression.Symbol;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Asks ES|QL for pages of whole {@code _source}, which costs the cluster less than half of what
 * hits do. It is asked for as JSON, and never as Arrow: Elasticsearch 8.19 writes that from memory
 * which it has already freed, and so sends garbage or runs out of heap.
 */
record SourcePages(HitForm hits, ResolvedTable table) implements PageForm {
  /** Sending and skipping so many more bytes a document still costs less than a hit. */
  private static final long MOST_UNWANTED_BYTES = 512;

  /** The form, if every column is in {@code _source} and not too much else is. */
  static Optional<PageForm> of(GroupScan scan, List<Symbol> outputs) {
    HitForm hits = HitForm.ofSource(scan, outputs);
    ResolvedTable table = scan.searches().table();
    long wanted = 0;
    for (HitLocation place : hits.places()) {
      if (place instanceof HitLocation.Source in
          && in.field().origin() != ValueOrigin.SYNTHETIC_SOURCE) {
        wanted += table.sampledBytes(in.field());
      } else if (!(place instanceof HitLocation.Constant) || hits.hasUnreadableColumn()) {
        return Optional.empty();
      }
    }
    long unwanted = table.sampledSourceBytes() - wanted;
    return wanted > 0 && unwanted <= Math.max(wanted, MOST_UNWANTED_BYTES)
        ? Optional.of(new SourcePages(hits, table))
        : Optional.empty();
  }

  @Override
  public long bytesPerRow() {
    return table.sampledSourceBytes();
  }

  @Override
  public ReplyFormat format() {
    return ReplyFormat.JSON;
  }

  @Override
  public EsqlQuery query() {
    List<String> source = List.of("_source");
    return new EsqlQuery(table.target(), source, List.of(new EsqlCommand.Keep(source)));
  }

  @Override
  public Optional<Batch> decode(Reply reply, int rows) throws IOException {
    PageDecoder decoder =
        new PageDecoder(
            hits.places(),
            Items.map(hits.fetched(), Symbol::type),
            rows,
            table.target(),
            arrays -> new QueryException(ErrorCode.UNREADABLE_FIELD, "an array"));
    try {
      HitPage page = decoder.decodeSources(reply);
      if (page.isRespelt()) {
        throw new IOException("numbers that are not spelt as they were written");
      }
      return Optional.of(page.rows());
    } catch (QueryException faultyDocument) {
      return Optional.empty();
    }
  }
}
