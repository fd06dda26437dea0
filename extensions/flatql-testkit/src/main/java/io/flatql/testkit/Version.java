package io.flatql.testkit;

/** The versions of Elasticsearch that can be started. */
public enum Version {
  /** With ES|QL. */
  V8_19("8.19.21"),
  /**
   * Without ES|QL, which Elastic does not publish in full. The node needs Java 21 or later; the
   * system property {@code flatql.test.javaHome} names a JDK other than the running one.
   */
  V9_5("9.5.3");

  private final String number;

  Version(String number) {
    this.number = number;
  }

  String number() {
    return number;
  }
}
