package io.flatql.testkit;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Assembles an installation of Elasticsearch, once. Elastic publishes a small distribution for
 * testing to Maven Central, and the jars of a few modules beside it.
 */
final class Distribution {
  private static final System.Logger LOG = System.getLogger(Distribution.class.getName());
  private static final String DESCRIPTOR = "plugin-descriptor.properties";

  /** The jars of each module, its own first; those without a version have that of Elasticsearch. */
  private static final Map<String, List<String>> MODULES_OF_8_19 =
      Map.of(
          "mapper-version",
          List.of("org.elasticsearch.plugin:x-pack-mapper-version"),
          "x-pack-esql-core",
          List.of(
              "org.elasticsearch.plugin:x-pack-esql-core",
              "org.elasticsearch.plugin:x-pack-mapper-version",
              "org.antlr:antlr4-runtime:4.13.1"),
          "x-pack-esql",
          List.of(
              "org.elasticsearch.plugin:x-pack-esql",
              "org.elasticsearch.plugin:x-pack-esql-compute",
              "org.elasticsearch.plugin:x-pack-esql-compute-ann",
              "org.elasticsearch.plugin:x-pack-kql",
              "org.elasticsearch.plugin:arrow",
              "org.elasticsearch:elasticsearch-dissect",
              "org.elasticsearch:elasticsearch-h3:8.19.4",
              "org.apache.lucene:lucene-spatial3d:9.12.2",
              "org.apache.arrow:arrow-vector:18.3.0",
              "org.apache.arrow:arrow-format:18.3.0",
              "org.apache.arrow:arrow-memory-core:18.3.0",
              "com.google.flatbuffers:flatbuffers-java:23.5.26",
              "com.fasterxml.jackson.core:jackson-annotations:2.18.9",
              "com.fasterxml.jackson.core:jackson-core:2.18.9",
              "com.fasterxml.jackson.core:jackson-databind:2.18.9"));

  private static final Map<String, List<String>> MODULES_OF_7_17 =
      Map.of(
          "mapper-extras", List.of("org.elasticsearch.plugin:mapper-extras-client"),
          "parent-join", List.of("org.elasticsearch.plugin:parent-join-client"));

  /** The main classes of the modules whose jars have no descriptor. */
  private static final Map<String, String> PLUGIN_CLASSES =
      Map.of(
          "mapper-extras", "org.elasticsearch.index.mapper.MapperExtrasPlugin",
          "parent-join", "org.elasticsearch.join.ParentJoinPlugin");

  private Distribution() {}

  /** The home folder of the version, which is installed first if need be. */
  static synchronized Path install(Version version) throws IOException {
    Path cache = Host.cache();
    // Another release of the kit may have installed the version with other modules.
    Path home =
        cache.resolve(
            "elasticsearch-%s-%x".formatted(version.number(), modules(version).hashCode()));
    try (FileChannel lock =
        FileChannel.open(
            cache.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      if (!Files.isDirectory(home)) {
        LOG.log(System.Logger.Level.INFO, "Installing Elasticsearch into {0}", home);
        Path work = Files.createTempDirectory(cache, "install");
        try {
          Files.move(assemble(version, work), home);
        } finally {
          Host.delete(work);
        }
      }
    }
    return home;
  }

  private static Map<String, List<String>> modules(Version version) {
    return switch (version) {
      case V8_19 -> MODULES_OF_8_19;
      case V7_17 -> MODULES_OF_7_17;
      case V8_15, V9_5 -> Map.of();
    };
  }

  private static Path assemble(Version version, Path work) throws IOException {
    String number = version.number();
    Map<String, List<String>> modules = modules(version);
    Map<String, List<String>> downloads = new HashMap<>(modules);
    downloads.put(
        "archive",
        List.of("org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + number + ":zip"));
    MavenArtifacts.copy(downloads, number, work);

    String name = "elasticsearch-" + number;
    Path home = work.resolve(name);
    unzip(work.resolve("archive").resolve(name + ".zip"), work);
    for (Map.Entry<String, List<String>> module : modules.entrySet()) {
      String moduleName = module.getKey();
      Path folder =
          Files.move(work.resolve(moduleName), home.resolve("modules").resolve(moduleName));
      Path jar = folder.resolve(module.getValue().get(0).split(":")[1] + "-" + number + ".jar");
      Files.writeString(folder.resolve(DESCRIPTOR), descriptor(moduleName, jar, number));
    }
    Host.run(List.of("chmod", "-R", "a+rX", home.toString()));
    Host.run(List.of("chmod", "-R", "a+x", home.resolve("bin").toString()));
    return home;
  }

  /** A module is told not to extend Painless and machine learning, which are not published. */
  private static String descriptor(String module, Path jar, String number) throws IOException {
    String pluginClass = PLUGIN_CLASSES.get(module);
    if (pluginClass != null) {
      return """
          name=%1$s
          description=%1$s
          classname=%2$s
          version=%3$s
          elasticsearch.version=%3$s
          java.version=1.8
          """
          .formatted(module, pluginClass, number);
    }
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      return Files.readString(files.getPath("META-INF/es-plugins", module, DESCRIPTOR))
          .replaceAll(",(lang-painless|x-pack-ml)", "");
    }
  }

  private static void unzip(Path archive, Path target) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(archive);
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.skip(1).toList()) {
        Files.copy(entry, target.resolve(entry.toString().substring(1)));
      }
    }
  }
}
