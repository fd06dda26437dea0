package io.flatql;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** The SLF4J provider of this module's tests. It logs only while a test is listening. */
public final class RecordingLog extends LegacyAbstractLogger implements SLF4JServiceProvider {
  private static volatile List<Line> lines;

  record Line(Level level, String text) {}

  static List<Line> during(Runnable work) {
    List<Line> recorded = new CopyOnWriteArrayList<>();
    lines = recorded;
    try {
      work.run();
    } finally {
      lines = null;
    }
    return recorded;
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level, Marker marker, String pattern, Object[] arguments, Throwable cause) {
    List<Line> listening = lines;
    if (listening != null) {
      listening.add(
          new Line(level, MessageFormatter.basicArrayFormat(pattern, arguments) + " " + cause));
    }
  }

  @Override
  public boolean isTraceEnabled() {
    return false;
  }

  @Override
  public boolean isDebugEnabled() {
    return lines != null;
  }

  @Override
  public boolean isInfoEnabled() {
    return lines != null;
  }

  @Override
  public boolean isWarnEnabled() {
    return lines != null;
  }

  @Override
  public boolean isErrorEnabled() {
    return lines != null;
  }

  @Override
  protected String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return name -> this;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}
}
