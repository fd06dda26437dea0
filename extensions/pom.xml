<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.flatql</groupId>
    <artifactId>flatql-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>flatql-optional-modules</artifactId>
  <packaging>pom</packaging>
  <description>The modules that are built only on request.</description>

  <!-- A profile of the parent would turn off its default one, which holds the checks. -->
  <profiles>
    <profile>
      <id>spark</id>
      <modules>
        <module>flatql-spark/home</module>
        <module>flatql-spark</module>
        <module>../benchmarks/spark</module>
      </modules>
    </profile>
  </profiles>
</project>
