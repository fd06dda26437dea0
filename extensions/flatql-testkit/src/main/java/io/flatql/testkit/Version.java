package io.flatql.testkit;

/**
 * The versions of Elasticsearch that can be started. They differ in their modules, because Elastic
 * publishes only some of them to Maven Central.
 *
 * <pre>{@code
 * assumeTrue(Version.V9_5.canRunHere());
 * try (TestCluster cluster = TestCluster.builder().version(Version.V9_5).start()) { ... }
 * }</pre>
 */
public enum Version {
  /** With ES|QL and the field type {@code version}. */
  V8_19("8.19.21", 17, Integer.MAX_VALUE),
  /** Without ES|QL. The node needs Java 21 or later. */
  V9_5("9.5.3", 21, Integer.MAX_VALUE),
  /** Without ES|QL. The node needs Java 17 to 23. */
  V8_15("8.15.5", 17, 23),
  /**
   * With the field types of the modules mapper-extras and parent-join, such as {@code
   * scaled_float}, {@code match_only_text} and {@code join}, and without security. The node needs
   * Java 17 to 23.
   */
  V7_17("7.17.28", 17, 23);

  private final String number;
  private final int oldestJava;
  private final int newestJava;

  Version(String number, int oldestJava, int newestJava) {
    this.number = number;
    this.oldestJava = oldestJava;
    this.newestJava = newestJava;
  }

  /**
   * Whether this machine has a JDK for the node. The system property {@code flatql.test.javaHome}
   * can name one that is neither the running one nor in a usual folder.
   */
  public boolean canRunHere() {
    return Jdks.find(this).isPresent();
  }

  String number() {
    return number;
  }

  boolean runsOn(int java) {
    return java >= oldestJava && java <= newestJava;
  }
}
