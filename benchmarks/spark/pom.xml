<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.flatql</groupId>
    <artifactId>flatql-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>flatql-spark-benchmarks</artifactId>
  <description>The comparison with elasticsearch-hadoop.</description>

  <properties>
    <module.name>io.flatql.benchmarks.spark</module.name>
    <connector>${project.basedir}/../../extensions/flatql-spark</connector>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.flatql</groupId>
      <artifactId>flatql-benchmarks</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.flatql</groupId>
      <artifactId>flatql-spark</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- mvn -q -Pspark -DskipTests -Dspark.orders=1000000 package -->
    <profile>
      <id>compare</id>
      <activation>
        <property>
          <name>spark.orders</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.8.1</version>
            <executions>
              <execution>
                <phase>prepare-package</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.elasticsearch</groupId>
                      <artifactId>elasticsearch-spark-30_2.13</artifactId>
                      <version>9.3.2</version>
                      <destFileName>peer.jar</destFileName>
                    </artifactItem>
                    <!-- It parses dates with a class that the JDK and Spark 4 no longer have. -->
                    <artifactItem>
                      <groupId>javax.xml.bind</groupId>
                      <artifactId>jaxb-api</artifactId>
                      <version>2.3.1</version>
                      <destFileName>jaxb.jar</destFileName>
                    </artifactItem>
                  </artifactItems>
                  <outputDirectory>${project.build.directory}</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-Dflatql.test.url=${flatql.test.url}</argument>
                    <argument>-Dspark.home=${connector}/home/target/${spark.version}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>io.flatql.benchmarks.spark.SparkComparison</argument>
                    <argument>${spark.orders}</argument>
                    <argument>${project.build.directory}</argument>
                    <argument>${connector}/target/flatql-spark.jar</argument>
                    <argument>${project.build.directory}/peer.jar</argument>
                    <argument>${project.build.directory}/jaxb.jar</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
