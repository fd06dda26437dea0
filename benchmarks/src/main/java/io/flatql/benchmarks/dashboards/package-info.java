/** Dashboard statements over page views and logs, through FlatQL and ES|QL side by side. */
@NullMarked
package io.flatql.benchmarks.dashboards;

import org.jspecify.annotations.NullMarked;
