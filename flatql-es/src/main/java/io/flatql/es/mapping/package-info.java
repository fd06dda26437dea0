/** Mappings and settings enter as JSON, and leave as fields: what each index holds, and where. */
@NullMarked
package io.flatql.es.mapping;

import org.jspecify.annotations.NullMarked;
