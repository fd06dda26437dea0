/** Seeded generators of mappings, awkward documents and statements, and DuckDB as their judge. */
@NullMarked
package io.flatql.generated;

import org.jspecify.annotations.NullMarked;
