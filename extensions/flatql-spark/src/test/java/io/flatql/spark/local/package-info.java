/** A real Spark on loopback, in JVMs of its own, that takes commands and answers with text. */
package io.flatql.spark.local;
