/**
 * SQL text enters through {@link io.flatql.planner.parser.SqlParser}, and a syntax tree leaves.
 *
 * <p>JSQLParser serves many dialects at once: it reserves words that are common field names, splits
 * quoted names at dots, and ranks some operators differently from DuckDB, all without an error. So
 * it never sees the user's text. A token pass (the {@code *Tokens} classes) respells the statement
 * in a small part of its grammar, with a numbered placeholder, a {@code Leaf}, for each name,
 * literal, operator and subquery. JSQLParser finds the structure, and the {@code *Converter}
 * classes put the leaves back. No JSQLParser type leaves this package.
 *
 * <p>Two steps are done here because JSQLParser would give a statement another meaning. Its lexer
 * takes {@code //} for a comment and blank lines for the end of a statement, so {@code Lexer} cuts
 * the text. Its grammar reads {@code 2 * 3 ^ 2} as {@code (2 * 3) ^ 2}, so {@code OperatorChain}
 * ranks the operators that bind tighter than {@code AND}.
 */
@NullMarked
package io.flatql.planner.parser;

import org.jspecify.annotations.NullMarked;
