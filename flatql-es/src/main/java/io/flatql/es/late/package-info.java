/**
 * Finds documents that are older than their mapping, and so are not indexed as it now says.
 * Elasticsearch keeps no record of them. {@link io.flatql.es.late.LateDocumentCheck} has the nodes
 * compare {@code _source} with the index on a bounded number of documents, and keeps the evidence
 * in each index's {@link io.flatql.es.late.IndexFindings}. Pushdown then leaves those documents to
 * the engine.
 */
@NullMarked
package io.flatql.es.late;

import org.jspecify.annotations.NullMarked;
