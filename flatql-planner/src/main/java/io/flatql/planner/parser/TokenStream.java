package io.flatql.planner.parser;

import io.flatql.planner.error.QueryException;
import io.flatql.planner.error.Span;
import io.flatql.planner.syntax.SqlExpression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserTokenManager;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.SimpleCharStream;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import org.jspecify.annotations.Nullable;

/** The tokens for one run of JSQLParser, and the leaves that their placeholders stand for. */
final class TokenStream {
  private static final String PLACEHOLDER = "t";

  /** Token kinds are asked of JSQLParser's lexer, since their numbers change between releases. */
  private static final Map<String, List<Token>> PHRASES = new ConcurrentHashMap<>();

  private static final int PLACEHOLDER_KIND = lex(PLACEHOLDER + 0).get(0).kind;

  private final List<Token> tokens = new ArrayList<>();
  private final List<Span> places = new ArrayList<>();
  private final List<Placeholder> leaves = new ArrayList<>();
  private final BitSet converted = new BitSet();

  /**
   * One of JSQLParser's grammar rules, with the trees that it made last. The tokens hold no name or
   * literal, so statements that differ only in those share a tree, and JSQLParser runs once.
   */
  record Rule<T>(Production<T> production, ParseCache<T> trees) {
    private static final int MOST_CACHED_CHARACTERS = 16_384;

    Rule(Production<T> production) {
      this(production, new ParseCache<>(MOST_CACHED_CHARACTERS));
    }
  }

  /** The method of JSQLParser that reads a rule. */
  @FunctionalInterface
  interface Production<T> {
    T parse(CCJSqlParser parser) throws ParseException;
  }

  /** Appends keywords or symbols, which are never text from the statement. */
  void keyword(String phrase, Span place) {
    for (Token token : PHRASES.computeIfAbsent(phrase, TokenStream::lex)) {
      tokens.add(new Token(token.kind, token.image));
      places.add(place);
    }
  }

  void leaf(Placeholder leaf) {
    SqlParser.checkpoint();
    tokens.add(new Token(PLACEHOLDER_KIND, PLACEHOLDER + leaves.size()));
    places.add(leaf.span());
    leaves.add(leaf);
  }

  /** The leaf behind a name in JSQLParser's tree. */
  Placeholder resolve(String name) {
    if (!name.startsWith(PLACEHOLDER)) {
      throw misread();
    }
    int index = Integer.parseInt(name, PLACEHOLDER.length(), name.length(), 10);
    converted.set(index);
    return leaves.get(index);
  }

  /** The expression that the stream holds, if that is a single leaf and needs no parsing. */
  @Nullable SqlExpression onlyValue() {
    return tokens.size() == 1
            && leaves.size() == 1
            && leaves.get(0) instanceof Placeholder.Value value
        ? value.expression()
        : null;
  }

  /** Parses all the tokens and converts the result. A leaf that is left unconverted is refused. */
  <T, R> R parse(Rule<T> rule, Function<T, R> converter) {
    R result = converter.apply(rule.trees().get(text(), () -> run(rule.production())));
    int ignored = converted.nextClearBit(0);
    if (ignored < leaves.size()) {
      throw SyntaxErrors.syntax("Syntax error: this has no place here", leaves.get(ignored).span());
    }
    return result;
  }

  /** The fault of a statement that JSQLParser read as something that FlatQL does not have. */
  QueryException misread() {
    return SyntaxErrors.syntax("Syntax error", Lexeme.cover(places.get(0), place(places.size())));
  }

  private String text() {
    StringJoiner text = new StringJoiner(" ");
    for (Token token : tokens) {
      text.add(token.image);
    }
    return text.toString();
  }

  private <T> T run(Production<T> rule) {
    CCJSqlParser parser = new Parser();
    parser.ReInit(new Replay(tokens.iterator()));
    try {
      T tree = rule.parse(parser);
      if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
        return tree;
      }
    } catch (ParseException failure) {
      throw syntaxError(parser);
    }
    throw syntaxError(parser);
  }

  private QueryException syntaxError(CCJSqlParser parser) {
    int index = tokens.indexOf(parser.getToken(1));
    return index < 0
        ? SyntaxErrors.syntax("Syntax error: something is missing after this", place(tokens.size()))
        : SyntaxErrors.syntax("Syntax error: this has no place here", place(index));
  }

  private Span place(int index) {
    return places.get(Math.min(index, places.size() - 1));
  }

  private static List<Token> lex(String phrase) {
    CCJSqlParserTokenManager lexer = new CCJSqlParserTokenManager(characters(phrase));
    List<Token> lexed = new ArrayList<>();
    for (Token token = lexer.getNextToken();
        token.kind != CCJSqlParserConstants.EOF;
        token = lexer.getNextToken()) {
      lexed.add(token);
    }
    return lexed;
  }

  private static SimpleCharStream characters(String text) {
    return new SimpleCharStream(new StringProvider(text), 1, 1, text.length() + 2);
  }

  /** Hands prepared tokens to the parser in place of its lexer. */
  private static final class Replay extends CCJSqlParserTokenManager {
    private final Iterator<Token> tokens;

    Replay(Iterator<Token> tokens) {
      super(characters(" "));
      this.tokens = tokens;
    }

    @Override
    public Token getNextToken() {
      SqlParser.checkpoint();
      return tokens.hasNext() ? tokens.next() : new Token(CCJSqlParserConstants.EOF, "");
    }
  }

  /** The stock parser, less the costly list of expected tokens that it makes on a failure. */
  private static final class Parser extends CCJSqlParser {
    Parser() {
      super(new StringProvider(" "));
      withAllowComplexParsing(true);
    }

    @Override
    public ParseException generateParseException(String place) {
      return new ParseException();
    }
  }
}
