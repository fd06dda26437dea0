package io.flatql.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fetches artifacts with the user's own Maven, so that its mirrors and local repository apply. */
final class MavenArtifacts {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>io.flatql</groupId>
        <artifactId>flatql-testkit-download</artifactId>
        <version>1</version>
        <build><plugins><plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
          <configuration><artifactItems>%s</artifactItems></configuration>
        </plugin></plugins></build>
      </project>
      """;
  private static final String ITEM =
      """
      <artifactItem>
        <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><type>%s</type>
        <outputDirectory>%s</outputDirectory>
      </artifactItem>
      """;

  private MavenArtifacts() {}

  /**
   * Copies artifacts into subfolders of the work folder.
   *
   * @param byFolder coordinates written as {@code group:artifact[:version[:type]]}
   */
  static void copy(Map<String, List<String>> byFolder, String defaultVersion, Path work)
      throws IOException {
    StringBuilder items = new StringBuilder();
    byFolder.forEach(
        (folder, artifacts) -> {
          for (String artifact : artifacts) {
            String[] parts = artifact.split(":");
            String version = parts.length > 2 ? parts[2] : defaultVersion;
            String type = parts.length > 3 ? parts[3] : "jar";
            items.append(ITEM.formatted(parts[0], parts[1], version, type, folder));
          }
        });
    Path pom = Files.writeString(work.resolve("pom.xml"), POM.formatted(items));
    List<String> command =
        new ArrayList<>(List.of(executable(), "-B", "-q", "-f", pom.toString(), "dependency:copy"));
    // Surefire tells its JVM the local repository under the second name.
    String repository =
        System.getProperty("maven.repo.local", System.getProperty("localRepository"));
    if (repository != null) {
      command.add("-Dmaven.repo.local=" + repository);
    }
    Host.run(command);
  }

  private static String executable() {
    String home = System.getProperty("maven.home");
    return home == null ? "mvn" : Path.of(home, "bin", "mvn").toString();
  }
}
