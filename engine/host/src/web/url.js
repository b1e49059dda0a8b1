// https://url.spec.whatwg.org/#api
"use strict";

// In the order that the host gives them.
const PARTS = "href origin protocol username password host hostname port pathname search hash".split(" ");
const SEARCH = PARTS.indexOf("search");
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

const text = (value) => `${value}`.toWellFormed();
const parse = (url, base) => host.parseUrl(`${url}`, base === undefined ? null : `${base}`);

function parseQuery(query) {
  const parts = host.parseQuery(query[0] === "?" ? query.slice(1) : query);
  const pairs = [];
  for (let index = 0; index < parts.length; index += 2) pairs.push([parts[index], parts[index + 1]]);
  return pairs;
}

// Two keys may become one when they are made well-formed.
const recordOf = (object) => new Map(Object.entries(object).map(([name, value]) => [text(name), value]));

function parseOrThrow(url, base) {
  const parts = parse(url, base);
  if (parts !== null) return parts;
  throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input: `${url}` });
}

// Gives parameters the pairs of a query, and has them report their changes.
let bind;

class URLSearchParams {
  #pairs;
  #onChange;

  static {
    bind = (parameters, query, onChange) => {
      parameters.#pairs = parseQuery(query);
      parameters.#onChange = onChange;
    };
  }

  constructor(init = "") {
    if (Object(init) !== init) {
      this.#pairs = parseQuery(`${init}`);
      return;
    }
    this.#pairs = Array.from(init[Symbol.iterator] == null ? recordOf(init) : init, (pair) => {
      const items = Object(pair) === pair ? [...pair] : [];
      if (items.length !== 2) throw new TypeError("Each query pair must be an iterable [name, value] tuple");
      return items.map(text);
    });
  }

  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  #matcher(name, value) {
    [name, value] = [text(name), value === undefined ? value : text(value)];
    return (pair) => pair[0] === name && (value === undefined || pair[1] === value);
  }

  get size() { return this.#pairs.length; }

  append(name, value) {
    idl.required(arguments, 2);
    this.#pairs.push([text(name), text(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    const matches = this.#matcher(name, value);
    this.#replace(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name) { return this.#pairs.find(this.#matcher(name))?.[1] ?? null; }
  getAll(name) { return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]); }
  has(name, value = undefined) { return this.#pairs.some(this.#matcher(name, value)); }

  set(name, value) {
    idl.required(arguments, 2);
    const matches = this.#matcher(name);
    const first = this.#pairs.find(matches);
    if (first === undefined) return this.append(name, value);
    first[1] = text(value);
    this.#replace(this.#pairs.filter((pair) => pair === first || !matches(pair)));
  }

  sort() {
    this.#replace(this.#pairs.toSorted(([left], [right]) => (left < right ? -1 : left > right ? 1 : 0)));
  }

  forEach(callback, receiver = undefined) {
    for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
  }

  *entries() {
    for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]];
  }

  keys() { return this.entries().map((pair) => pair[0]); }
  values() { return this.entries().map((pair) => pair[1]); }
  toString() { return this.#pairs.map((pair) => pair.map(host.encodeQueryPart).join("=")).join("&"); }

  [INSPECT](depth, options, inspect) {
    const pairs = this.#pairs.map(([name, value]) => `${inspect(name)} => ${inspect(value)}`);
    return `${this.constructor.name} ${pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`}`;
  }
}
idl.shape(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries, writable: true, configurable: true,
});

class URL {
  #parts;
  #parameters;
  // The parameters have changed since the parts were made.
  #isStale = false;

  static {
    PARTS.forEach((name, index) => {
      const accessor = Object.getOwnPropertyDescriptor({
        get [name]() { return this.#current()[index]; },
        set [name](value) { this.#change(name, `${value}`); },
      }, name);
      Object.defineProperty(this.prototype, name, name === "origin" ? { ...accessor, set: undefined } : accessor);
    });
  }

  constructor(url, base = undefined) {
    idl.required(arguments, 1);
    this.#parts = parseOrThrow(url, base);
  }

  static canParse(url, base = undefined) { return parse(url, base) !== null; }
  static parse(url, base = undefined) { return URL.canParse(url, base) ? new URL(url, base) : null; }
  static createObjectURL(blob) { return load("blob").addressOf(blob); }
  static revokeObjectURL(address) { load("blob").addresses.delete(`${address}`); }

  #current() {
    if (this.#isStale) this.#parts = host.changeUrl(this.#parts[0], "search", this.#parameters.toString());
    this.#isStale = false;
    return this.#parts;
  }

  #change(name, value) {
    const [href] = this.#current();
    this.#parts = name === "href" ? parseOrThrow(value) : host.changeUrl(href, name, value);
    if (this.#parameters !== undefined) this.#bind(this.#parameters);
  }

  #bind(parameters) {
    bind(parameters, this.#parts[SEARCH], () => (this.#isStale = true));
    return parameters;
  }

  get searchParams() { return (this.#parameters ??= this.#bind(new URLSearchParams())); }
  toString() { return this.href; }
  toJSON() { return this.href; }
}
idl.shape(URL);
idl.showing(URL, PARTS.toSpliced(SEARCH + 1, 0, "searchParams"));

return { URL, URLSearchParams };
