package io.flatql.es.read.esql;

import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Format;
import io.flatql.es.client.Reply;
import io.flatql.es.read.scan.GroupScan;
import io.flatql.es.read.scan.HitForm;
import io.flatql.planner.expression.Symbol;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** How a group's documents are asked of ES|QL, and read from its reply. */
interface EsqlForm {
  /** The cheapest form in which ES|QL returns every column exactly, if there is one. */
  static Optional<EsqlForm> of(GroupScan scan, List<Symbol> outputs) {
    return ColumnPages.of(scan, outputs).or(() -> SourcePages.of(scan, outputs));
  }

  /** The form of hits that has the same columns, doubts and rechecks. */
  HitForm hits();

  long bytesPerRow();

  Format format();

  /** The statement after its table, less its limit. */
  String commands();

  /**
   * The columns that {@link #hits} fetches, unless only hits can report on one of the documents, as
   * on an array.
   *
   * @throws IOException if the reply is not the page that was asked for
   */
  Optional<Batch> decode(Reply reply, int rows) throws IOException;
}
