/**
 * What the ways of reading share: a scan of like-mapped indices, its requests, the paging loop and
 * the size of a page.
 */
@NullMarked
package io.flatql.es.read.scan;

import org.jspecify.annotations.NullMarked;
