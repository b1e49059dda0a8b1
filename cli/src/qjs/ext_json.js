// QuickJS's extended JSON. It adds comments, bare property names, single quotes, a comma after the last item, a line
// break escaped in a string, a leading plus or point, binary, octal and hexadecimal integers, NaN and Infinity.
"use strict";

const BLANK = /[ \t\n\r\f\v]+|\/\/[^\n\r]*|\/\*[^]*?\*\//y;
const NAME = /[A-Za-z_$][\w$]*/y;
const NUMBER = /0x[\da-f]+|0o[0-7]+|0b[01]+|(?:(?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?/iy;
const PLAIN = { '"': /[^"\\\0-\x1f]+/y, "'": /[^'\\\0-\x1f]+/y };
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'\\\/bfnrtv\n])/y;
const ESCAPED = { __proto__: null, b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v", "\n": "" };
const WORDS = { __proto__: null, true: true, false: false, null: null, NaN, Infinity };

class Parser {
  #text;
  #at = 0;

  constructor(text) {
    this.#text = text;
  }

  document() {
    const value = this.#value();
    if (this.#peek() !== undefined) this.#fail();
    return value;
  }

  #fail() {
    const found = this.#text[this.#at];
    if (found === undefined) throw new SyntaxError("Unexpected end of JSON input");
    throw new SyntaxError(`Unexpected ${JSON.stringify(found)} in JSON at position ${this.#at}`);
  }

  #match(pattern) {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #peek() {
    while (this.#match(BLANK));
    return this.#text[this.#at];
  }

  #take(mark) {
    const isThere = this.#peek() === mark;
    if (isThere) this.#at++;
    return isThere;
  }

  #value() {
    if (this.#take("[")) return this.#items([], "]", (array) => array.push(this.#value()));
    if (this.#take("{")) return this.#items({}, "}", (object) => this.#property(object));
    return this.#string() ?? this.#scalar();
  }

  #items(container, close, addItem) {
    while (!this.#take(close)) {
      addItem(container);
      if (!this.#take(",") && this.#peek() !== close) this.#fail();
    }
    return container;
  }

  #property(object) {
    const key = this.#string() ?? this.#match(NAME) ?? this.#fail();
    if (!this.#take(":")) this.#fail();
    Object.defineProperty(object, key, { value: this.#value(), writable: true, enumerable: true, configurable: true });
  }

  // Undefined if no string starts here.
  #string() {
    const quote = this.#peek();
    if (quote !== '"' && quote !== "'") return undefined;
    let text = "";
    for (this.#at++; this.#text[this.#at] !== quote; ) text += this.#match(PLAIN[quote]) ?? this.#escape();
    this.#at++;
    return text;
  }

  #escape() {
    const escape = this.#match(ESCAPE) ?? this.#fail();
    return escape[1] === "u" ? String.fromCharCode(`0x${escape.slice(2)}`) : (ESCAPED[escape[1]] ?? escape[1]);
  }

  #scalar() {
    const start = this.#at;
    const sign = this.#match(/[+-]/y);
    const number = this.#match(NUMBER);
    const value = number === undefined ? WORDS[this.#match(NAME)] : Number(number);
    if (typeof value === "number") return sign === "-" ? -value : value;
    if (value !== undefined && sign === undefined) return value;
    this.#at = start;
    this.#fail();
  }
}

return new Parser(text).document();
