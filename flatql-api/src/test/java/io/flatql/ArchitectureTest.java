package io.flatql;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.flatql.planner.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(
              location -> !location.contains("/testkit/") && !location.contains("/test/"))
          .importPackages("io.flatql");

  @Test
  void dependenciesRunFromTheApiDownToThePlanner() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("api")
        .definedBy("io.flatql", "io.flatql.internal..")
        .layer("es")
        .definedBy("io.flatql.es..")
        .layer("engine")
        .definedBy("io.flatql.engine..")
        .layer("planner")
        .definedBy("io.flatql.planner..")
        .whereLayer("api")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("es")
        .mayOnlyBeAccessedByLayers("api")
        .whereLayer("engine")
        .mayOnlyBeAccessedByLayers("api", "es")
        .check(PRODUCT);
  }

  @Test
  void noPackagesBelowTheApiDependOnEachOther() {
    for (String module : List.of("planner", "engine", "es")) {
      slices().matching("io.flatql." + module + ".(**)").should().beFreeOfCycles().check(PRODUCT);
    }
  }

  @Test
  void theWaysOfReadingKnowNothingOfEachOther() {
    slices()
        .matching("io.flatql.es.read.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("io.flatql.es.read.scan"))
        .check(PRODUCT);
  }

  /** A nested class counts as the class that it stands in. */
  @Test
  void noClassesThatPlanOrReadDependOnEachOther() {
    DescribedPredicate<JavaClass> planOrRead =
        resideInAnyPackage(
            "io.flatql.engine.adaptive..",
            "io.flatql.engine.stage..",
            "io.flatql.engine.physical..",
            "io.flatql.engine.exec..",
            "io.flatql.engine.source..",
            "io.flatql.es.read..",
            "io.flatql.es.snapshot..");
    SliceAssignment byTopLevelClass =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return planOrRead.test(type)
                ? SliceIdentifier.of(type.getName().split("\\$")[0])
                : SliceIdentifier.ignore();
          }

          @Override
          public String getDescription() {
            return "the classes that plan and read";
          }
        };
    slices().assignedFrom(byTopLevelClass).should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theWaysOfReadingDoNotCallEachOther() {
    slices()
        .matching("io.flatql.es.read.(*)..")
        .that(
            DescribedPredicate.describe(
                "are ways of reading",
                slice -> Set.of("hits", "esql", "buckets").contains(slice.getNamePart(1))))
        .should()
        .notDependOnEachOther()
        .check(PRODUCT);
  }

  @Test
  void everyEnginePackageHasALayerAndUsesNoneAboveIt() {
    List<List<String>> layersFromTheBottom =
        List.of(
            List.of("data"),
            List.of("expression"),
            List.of("operator"),
            List.of("source", "trace"),
            List.of("statement", "function", "physical", "stage", "adaptive", "exec", "split"));
    List<String> allowed = new ArrayList<>(List.of("io.flatql.engine"));
    for (List<String> layer : layersFromTheBottom) {
      layer.forEach(name -> allowed.add("io.flatql.engine." + name + ".."));
      String[] packages = allowed.toArray(String[]::new);
      noClasses()
          .that()
          .resideInAnyPackage(packages)
          .should()
          .dependOnClassesThat(
              resideInAPackage("io.flatql.engine..").and(resideOutsideOfPackages(packages)))
          .check(PRODUCT);
    }
    classes()
        .that()
        .resideInAPackage("io.flatql.engine..")
        .should()
        .resideInAnyPackage(allowed.toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void thePlannerKnowsNeitherArrowNorElasticsearch() {
    noClasses()
        .that()
        .resideInAPackage("io.flatql.planner..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.arrow..", "co.elastic..", "com.fasterxml..")
        .check(PRODUCT);
  }

  @Test
  void noParserTypeLeavesTheParsersPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.flatql.planner.parser..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("net.sf.jsqlparser..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheElasticsearchSourceBuildsOrSendsQueryDsl() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.flatql.es..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.flatql.es.pushdown..", "io.flatql.es.client..", "co.elastic.clients.transport..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("io.flatql.es..")
        .and()
        .doNotHaveSimpleName("ExplainJson")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.fasterxml.jackson.databind.node..")
        .check(PRODUCT);
  }

  @Test
  void thePublicApiShowsNoInternalType() {
    List<JavaMember> shown =
        PRODUCT.that(resideInAPackage("io.flatql")).stream()
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(shown)
        .isNotEmpty()
        .allSatisfy(
            member ->
                assertThat(member.getAllInvolvedRawTypes())
                    .as(member.getFullName())
                    .noneMatch(type -> type.getPackageName().startsWith("io.flatql.")));
  }

  @Test
  void everyInternalErrorCodeHasAPublicOne() {
    assertThat(Stream.of(FlatQLException.Code.values()).map(Enum::name))
        .containsExactlyElementsOf(Stream.of(ErrorCode.values()).map(Enum::name).toList());
  }
}
