// Arithmetic in a field, written as in a model file.

/** What is wrong with an entry, in words for the user. */
export class BadEntry extends Error {}

/** @type {Map<string, (x: number) => number>} */
const FUNCTIONS = new Map(
  Object.entries({
    ...{ sin: Math.sin, cos: Math.cos, tan: Math.tan },
    ...{ asin: Math.asin, acos: Math.acos, atan: Math.atan },
    ...{ sinh: Math.sinh, cosh: Math.cosh, tanh: Math.tanh },
    ...{ exp: Math.exp, ln: Math.log, log: Math.log, sqrt: Math.sqrt, abs: Math.abs },
  }),
);

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z_]\w*(?:\[[\d,]+\])?|\S/gi;
const SPELLINGS = { "**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", π: "pi", "°": "*deg" };
const MOST_TOKENS = 500;

/**
 * @param {string} text
 * @param {Map<string, number>} [names]  Besides `pi` and `deg`.
 * @throws {BadEntry}
 */
export function evaluate(text, names = new Map()) {
  const spelt = Object.entries(SPELLINGS).reduce((s, [from, to]) => s.replaceAll(from, to), text);
  const tokens = [...(spelt.match(TOKEN) ?? [])];
  if (tokens.length > MOST_TOKENS) throw new BadEntry("This is too long.");
  const known = new Map([...names, ["pi", Math.PI], ["deg", Math.PI / 180]]);
  const take = (/** @type {string} */ token) => tokens[0] === token && Boolean(tokens.shift());

  /** @returns {number} */
  function sum() {
    for (let value = product(); ;) {
      if (take("+")) value += product();
      else if (take("-")) value -= product();
      else return value;
    }
  }

  function product() {
    for (let value = signed(); ;) {
      if (take("*")) value *= signed();
      else if (take("/")) value /= signed();
      else return value;
    }
  }

  /** @returns {number} */
  function signed() {
    if (take("-")) return -signed();
    if (take("+")) return signed();
    const base = atom();
    return take("^") ? base ** signed() : base;
  }

  /** @returns {number} */
  function atom() {
    const token = tokens.shift();
    if (token === undefined) throw new BadEntry("A number is missing at the end.");
    if (token === "(") {
      const value = sum();
      if (take(")")) return value;
      throw tokens.length > 0 ? unexpected(tokens[0]) : new BadEntry("A “)” is missing.");
    }
    if (/^\.?\d/.test(token)) return Number(token);
    const call = FUNCTIONS.get(token);
    if (call && tokens[0] === "(") return call(atom());
    const value = known.get(token);
    if (value !== undefined) return value;
    if (call) throw new BadEntry(`${token} needs brackets, as in ${token}(2).`);
    if (/^\w/.test(token)) throw new BadEntry(`“${token}” is not known here.`);
    throw unexpected(token);
  }

  const value = sum();
  if (tokens.length > 0) throw unexpected(tokens[0]);
  if (!Number.isFinite(value)) throw new BadEntry("This is not a finite number.");
  return value;
}

/** @param {string} token */
function unexpected(token) {
  if (token === ",") return new BadEntry("Write decimals with a point, as in 0.5.");
  if (/^[\w(]/.test(token))
    return new BadEntry(`An operator such as * is missing before “${token}”.`);
  return new BadEntry(`“${token}” is out of place.`);
}
