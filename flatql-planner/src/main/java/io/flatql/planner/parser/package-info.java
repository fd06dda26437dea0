/**
 * SQL text enters through {@link io.flatql.planner.parser.SqlParser}, and a syntax tree leaves.
 *
 * <p>JSQLParser serves many dialects at once: it reserves words that are common field names, splits
 * quoted names at dots, and ranks some operators differently from DuckDB, all without an error. So
 * it never sees the user's text. A token pass (the {@code *Tokens} classes) respells the statement
 * in a small part of its grammar, with a numbered placeholder, a {@code Leaf}, for each name,
 * literal, operator and subquery. JSQLParser finds the structure, and the {@code *Converter}
 * classes put the leaves back. No JSQLParser type leaves this package.
 */
@NullMarked
package io.flatql.planner.parser;

import org.jspecify.annotations.NullMarked;
