/**
 * The tables that one statement binds and scans. It joins the catalog, the checks, the samples and
 * the snapshots, and hands each scan to a reader.
 */
@NullMarked
package io.flatql.es.table;

import org.jspecify.annotations.NullMarked;
