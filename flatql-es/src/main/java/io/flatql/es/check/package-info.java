/**
 * Schema checks. The reads of a statement enter, and leave confirmed: what the cluster read is what
 * the statement was bound to, cached schema or not.
 */
@NullMarked
package io.flatql.es.check;

import org.jspecify.annotations.NullMarked;
