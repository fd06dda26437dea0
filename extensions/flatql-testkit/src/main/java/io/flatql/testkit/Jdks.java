package io.flatql.testkit;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** Finds a JDK on this machine that can run a version of Elasticsearch. */
final class Jdks {
  private Jdks() {}

  /** The first that fits: the configured one, the running one, or one in a usual folder. */
  static Optional<Path> find(Version version) {
    Stream<Path> named =
        Stream.of("flatql.test.javaHome", "java.home")
            .flatMap(property -> Stream.ofNullable(System.getProperty(property)))
            .map(Path::of);
    Stream<Path> installed =
        Stream.concat(
            childrenOf("/usr/lib/jvm").stream(),
            childrenOf("/Library/Java/JavaVirtualMachines").stream()
                .map(bundle -> bundle.resolve("Contents/Home")));
    return Stream.concat(named, installed)
        .filter(home -> version.runsOn(featureVersion(home)))
        .findFirst();
  }

  private static List<Path> childrenOf(String folder) {
    try (Stream<Path> children = Files.list(Path.of(folder))) {
      return children.sorted().toList();
    } catch (IOException noSuchFolder) {
      return List.of();
    }
  }

  /** Such as 21, or 0 if the folder holds no JDK. */
  private static int featureVersion(Path home) {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(home.resolve("release"))) {
      release.load(reader);
    } catch (IOException noJdk) {
      return 0;
    }
    return Integer.parseInt(
        "0" + release.getProperty("JAVA_VERSION", "").replaceFirst("^\"?(\\d*).*", "$1"));
  }
}
