// Lays JSON out for reading. It works on the text, since JSON.parse would round a long number.

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const LINE_WIDTH = 90;
const INDENT = "  ";

export const JSON_TOKENS = new RegExp(`(?<key>${STRING}(?=:))|(?<string>${STRING})|(?<number>[\\w.+-]+)`, "g");

/**
 * An object or an array stays on one line if it fits there. Query DSL nests deeply, so brackets with
 * only one member share its lines. Plain values, such as join keys, fill their lines.
 */
export function indentJson(json) {
  const tokens = json.match(new RegExp(`${STRING}|[\\w.+-]+|[{}[\\]:]`, "g")) ?? [];
  let next = 0;

  function value() {
    const token = tokens[next++];
    if (tokens[next] === ":") {
      next++;
      return `${token}: ${value()}`;
    }
    const close = { "{": "}", "[": "]" }[token];
    if (!close) return token;
    const members = [];
    while (next < tokens.length && tokens[next] !== close) members.push(value());
    next++;
    return enclose(token, members, close);
  }

  return tokens.length ? value() : "";
}

function enclose(open, members, close) {
  const line = open + members.join(", ") + close;
  if (members.length === 1 || (line.length <= LINE_WIDTH && !line.includes("\n"))) return line;
  const isPlainList = open === "[" && members.every((member) => !/^[{[]/.test(member));
  const inside = (isPlainList ? filledLines(members) : members).join(",\n");
  return `${open}\n${INDENT}${inside.replaceAll("\n", `\n${INDENT}`)}\n${close}`;
}

function filledLines(values) {
  const lines = [];
  for (const value of values) {
    const fits = lines.length > 0 && lines.at(-1).length + value.length < LINE_WIDTH;
    lines.push(fits ? `${lines.pop()}, ${value}` : value);
  }
  return lines;
}
