package io.flatql.spark.local;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.to_date;

import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * The Spark application. It runs the commands on its standard input until that ends. Its queries
 * can call {@code executor(anyColumn)}, and {@code survives(doomed)}, which fails a task's first
 * attempt.
 */
public final class Driver {
  private Driver() {}

  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    ObjectOutputStream replies = new ObjectOutputStream(System.out);
    System.setOut(System.err);
    try (SparkSession spark = SparkSession.builder().getOrCreate()) {
      spark
          .udf()
          .register("survives", (UDF1<Boolean, Boolean>) Driver::survives, DataTypes.BooleanType);
      UDF1<Long, String> executor = anyColumn -> SparkEnv.get().executorId();
      spark.udf().register("executor", executor, DataTypes.StringType);
      replies.flush();
      ObjectInputStream commands = new ObjectInputStream(System.in);
      while (true) {
        replies.writeObject(reply(spark, (Command) commands.readObject()));
        replies.flush();
      }
    } catch (EOFException lastCommand) {
      System.exit(0);
    }
  }

  private static boolean survives(Boolean doomed) {
    if (Boolean.TRUE.equals(doomed) && TaskContext.get().attemptNumber() == 0) {
      throw new IllegalStateException("A planted failure");
    }
    return true;
  }

  /** Lines of text, or a failure's stack trace as one string. */
  private static Object reply(SparkSession spark, Command command) {
    try {
      return new ArrayList<>(run(spark, command));
    } catch (Exception | LinkageError failure) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      return trace.toString();
    }
  }

  private static List<String> run(SparkSession spark, Command command) {
    List<String> lines = new ArrayList<>();
    if (command instanceof Command.Load load) {
      spark
          .read()
          .format(load.format())
          .options(load.options())
          .load()
          .createOrReplaceTempView(load.view());
    } else if (command instanceof Command.Save save) {
      spark.sql(save.sql()).write().format(save.format()).mode("overwrite").save(save.folder());
    } else if (command instanceof Command.DailyJob job) {
      runDailyJob(spark, job.url(), job.apiKey(), job.sql(), job.folder());
    } else if (command instanceof Command.Describe describe) {
      lines.add(spark.table(describe.view()).schema().catalogString());
    } else if (command instanceof Command.Collect collect) {
      Dataset<Row> rows = spark.sql(collect.sql());
      for (int i = 0; i < collect.times(); i++) {
        rows.collectAsList().forEach(row -> lines.add(row.mkString("|")));
      }
    }
    return lines;
  }

  /** The example in the manual. */
  private static void runDailyJob(
      SparkSession spark, String url, String apiKey, String sql, String folder) {
    spark
        .read()
        .format("flatql")
        .option("url", url)
        .option("secretApiKey", apiKey)
        .option("query", sql)
        .option("splitColumn", "at")
        .option("splitInterval", "1 day")
        .load()
        .withColumn("day", to_date(col("at")))
        .write()
        .partitionBy("day")
        .parquet(folder);
  }
}
