// Lays JSON out for reading. It works on the text, since JSON.parse would round a long number.

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const LINE_WIDTH = 100;
const INDENT = "  ";

export const JSON_TOKENS = new RegExp(`(?<key>${STRING}(?=:))|(?<string>${STRING})|(?<number>[\\w.+-]+)`, "g");

/** An object or an array stays on one line if it fits there, and so does any list of plain values. */
export function indentJson(json) {
  const tokens = json.match(new RegExp(`${STRING}|[\\w.+-]+|[{}[\\]:]`, "g")) ?? [];
  let next = 0;

  function value(indent) {
    const token = tokens[next++];
    if (tokens[next] === ":") {
      next++;
      return `${token}: ${value(indent)}`;
    }
    const close = { "{": "}", "[": "]" }[token];
    if (!close) return token;
    const members = [];
    while (next < tokens.length && tokens[next] !== close) members.push(value(indent + INDENT));
    next++;
    const line = token + members.join(", ") + close;
    const isPlainList = token === "[" && members.every((member) => !/^[{[]/.test(member));
    if (isPlainList || (indent.length + line.length <= LINE_WIDTH && !line.includes("\n"))) return line;
    return `${token}\n${members.map((member) => indent + INDENT + member).join(",\n")}\n${indent}${close}`;
  }

  return tokens.length ? value("") : "";
}
