/** What a person reads on a terminal: rows as a table or field by field, and a line of progress. */
@NullMarked
package io.flatql.cli.text;

import org.jspecify.annotations.NullMarked;
