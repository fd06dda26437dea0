package io.flatql.es.read.esql;

import io.flatql.engine.data.vector.Batch;
import io.flatql.es.client.Reply;
import io.flatql.es.client.ReplyFormat;
import io.flatql.es.esql.EsqlQuery;
import io.flatql.es.read.scan.HitForm;
import java.io.IOException;
import java.util.Optional;

/** How a group's documents are asked of ES|QL, and read from its reply. */
interface PageForm {

  /** The form of hits that has the same columns, doubts and rechecks. */
  HitForm hits();

  long bytesPerRow();

  ReplyFormat format();

  /** The query, less its limit. */
  EsqlQuery query();

  /**
   * The columns that {@link #hits} fetches, unless only hits can report on one of the documents, as
   * on an array.
   *
   * @throws IOException if the reply is not the page that was asked for
   */
  Optional<Batch> decode(Reply reply, int rows) throws IOException;
}
