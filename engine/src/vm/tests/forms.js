// Each line after the heading below is the body of a function, written so that it takes some forms or sequences. It
// may use what instructions.js declares. `i` and `j` are small integers, `d` is a double, `s` a string, `o` a Thing,
// `a` an array, `f` a function and `x` a spare variable.
class Thing {
  constructor(n) {
    this.key = n;
    this.real = n + 0.5;
    this.text = "text";
    this.none = n & 1 ? null : undefined;
    this.list = [n, 2, 3];
    this.bytes = Uint8Array.of(n, 2, 3, 4, 5);
    this.call = echo;
    this.inner = { key: n & 1, inner: { key: 7 } };
    this.varied = shapes[n & 1];
  }
  method(...values) { return values }
  get twice() { return this.key * 2 }
}
function echo(...values) { return values }
var settings = { inner: { key: 1 }, echo }, count = 3;

// Calls `body` with everyday values until its forms have settled, and then with an odd value for each in turn.
function exercise(body) {
  const outcomes = [];
  function call(round, position, odd) {
    const [o, a] = [new Thing(round % 5), [1, 2, 3, 4, 5]];
    const values = [round, round % 5, 2, round + 0.25, round & 1 ? "key" : "text", o, a, echo];
    if (position) values[position] = odd;
    try {
      expireCountdown();
      const result = body(values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7], 0);
      outcomes.push(result, o.key, a.length, a[1]);
    } catch (error) {
      if (!position) throw error;
      outcomes.push(error.message);
    }
  }
  for (let round = 0; round < 10; round++) call(round);
  call(10, 1, 0x7fffffff);
  for (let position = 1; position < 8; position++) call(position, position, position < 4 ? "1" : { other: 0, key: 1.5 });
  for (let position = 1; position < 8; position++) call(position, position, position < 3 ? 0.5 : undefined);
  // JSON has no -0, NaN or Infinity.
  const spell = (number) => Object.is(number, -0) ? "-0" : Number.isFinite(number) ? number : String(number);
  return JSON.stringify(outcomes, (_, value) => typeof value === "number" ? spell(value) : value);
}

// Statements
// Operators
return [i + j, i - j, i * j, i / j, i % j, i & j, i | j, i ^ j, i << j, i >> j, -i >>> j, i ** j];
return [d + d, d - j, d * d, d + 0.5, d - 0.5, d * 0.5, d / 0.5, s + s, -i, ~i, !i, +d];
return [i + 1, i - 1, i * 3, i / 2, i % 2, i & 1, i | 1, i ^ 1, i << 1, i >> 1, -i >>> 1];
return [i === j, i !== j, i < j, i <= j, i > j, i >= j, s === "key", s !== "key", s in o, o instanceof Thing];
return [i == j ? 1 : 0, i != j ? 1 : 0, i === j ? 1 : 0, i !== j ? 1 : 0, i === 1 ? 1 : 0, i !== 1 ? 1 : 0];
return [i < j ? 1 : 0, i <= j ? 1 : 0, i > j ? 1 : 0, i >= j ? 1 : 0, i < 2 ? 1 : 0, i <= 2 ? 1 : 0, i > 2 ? 1 : 0, i >= 2 ? 1 : 0];
return [!(i < j) ? 1 : 0, !(i <= j) ? 1 : 0, !(i > j) ? 1 : 0, !(i >= j) ? 1 : 0];
return [!(i < 2) ? 1 : 0, !(i <= 2) ? 1 : 0, !(i > 2) ? 1 : 0, !(i >= 2) ? 1 : 0];
return [s === "key" ? 1 : 0, s !== "key" ? 1 : 0, typeof s === "string" ? 1 : 0, typeof f === "function" ? 1 : 0];
x = o.none; return [x === null ? 1 : 0, x !== null ? 1 : 0, x == null ? 1 : 0, x != null ? 1 : 0, x?.key, x ?? i];
return [d < 2.5 ? 1 : 0, i == "1" ? 1 : 0, s == "key", i % 2.5, i ** 2, { [s]: i }];
a.length = j; return [a.length, s.length, d.toFixed(1), i.constructor.name, o.twice, [...a.keys()], a.map((n) => n + i)];
x = new Map([[i, j]]); return [x.get(i), Math.floor(d), Math.abs(-d), Math.sqrt(d), Math.min(i, j), Math.max(i, j), Math.imul(i, j)];
try { if (i in 1) return 1 } catch (error) { return error.message }
return ((p) => ((q) => ((r) => () => (q = r + i, [p, q, r, i]))(1))(2))(3)();
function down(n) { "use strict"; return n ? x.down(n - 1) : i } x = { down }; return down(300);

// Sequences, in the order of their list
for (let n = 0; n < j; n++) x = x + i;
return (i + j) | 0;
x = o.bytes; return x[i + j];
return i + j;
return (i + j) >> 1;
return (i + 1) | 0;
return a[i + 1];
for (let n = 0; n < j; n += 1) x = n;
return (i + 1) >> 1;
if ((i & j) !== 0) return 1;
for (let n = 0; n < j; n++) x = x | 1;
if (s.charCodeAt(0) !== 107) return 1;
o.read = { read() { return this.inner.key } }.read; return o.read();
o.read = { read() { return [this.method()] } }.read; return o.read();
o.read = { read() { return this.key } }.read; return o.read();
x = { read() { return this.key } }.read; return [x.call(shapes[0]), x.call(shapes[1])];
for (let n = 2; n >= 0; n--) x += n;
let n = 3; do x += i; while (--n);
function own() { return [this.key, !new.target] } return [own.call(o), new own()];
function all() { return this.key + arguments.length } return all.call(o, i);
return i + a.length;
for (let n = 0; n < a.length; n += 2) x += n;
return a.length - 1;
return settings.inner.key;
return settings.echo(i);
return echo(i);
return echo(i - 1);
return [count + 1];
return [count, global];
return settings.inner;
return settings.echo();
return [count - 1];
x = [a]; return x[0][1];
x = i32[j]; i32[j] = i; i32[1] = i32[j]; return i32[1];
x = i32; x[j] = i; const at = 1; x[at] = x[j]; return x[at];
return o.method(a[j], i, j);
return i + a[j];
return d + a[j];
return a[j] & 1;
x = [0, 0, o]; return x[j].key;
if (a[i + j + j]) return 1;
return a[j];
return (() => o.inner.key)();
return ((n) => o.method(n))(i);
return ((n) => f(n))(i);
return ((n) => n + i)(j);
return (() => i + 1)();
return (() => f())();
return ((list) => list[j])(a);
return (() => [i, j])();
return (() => o.key)();
return ((n) => { if (n === i) return 1; })(j);
return ((n) => { if (n !== i) return 1; })(j);
return (() => { if (i) return 1; })();
return (() => o.method())();
return (() => o.call())();
return ((n) => [i, n])(j);
return (() => i)();
return ((n) => (m) => (n, f(m)) + n)(i)(j);
x = { list: a }; for (let n = 0; n < x.list.length; n += 2) i += n; return i;
return ((p) => [p.key, o.key])(o);
return o.inner.inner.key;
if (o.key === o.real) return 1;
if (o.inner.key) return 1;
++o.key;
x = { o }; return x.o.method();
return o.text.charAt(o.key);
o.key = o.real; return o.key;
return i + o.key;
return d + o.real;
return f(o.key);
return o.call(o.key);
return o.list.length;
return a[o.key];
return o.inner;
return o.inner.key;
return o.varied.key;
x = o.bytes; return x[o.key];
if (o.none !== null) return 1;
if (o.none === null) return 1;
if (o.key) return 1;
if (o.none == null) return 1;
if (!o.key) return 1;
return [o.key, 1];
x = { o }; return x.o.method(1);
return o.text.charAt(1);
return d * o.real;
return d - o.real;
x = { [round & 1 ? "p" : "q"]: 0, inner: shapes[round & 1] }; return [x.inner.key];
x = round & 1 ? o : o.inner; if (x.key) return 1;
x = shapes[round & 1]; return x.key;
x = o.bytes; x[j] = x[i]; return x;
if (i === 0 || i === 1 || i === 2) return 1;
if (i === 0 || i === 1) return 1;
if (i === 1 && j === 2) return 1;
return a.map((n) => n + i);
return a.reduce((sum, n) => sum + n, i);
a.forEach((n) => x += n);
if (j in a) return a[j];
return o.call(-i, i, j, a[j], i, j);
x = o.none; if (x === undefined) x = 1;
if (s === "other" || s === "key" || s === "more") return 1;
for (let n = 0; n < a.length; n++) x = n;
for (let n = 0; n < o.key && n < 9; n++) x = n;
x = { end: j }; for (let n = 0; n < x.end; n++) i = n; return i;
x = o.bytes; for (let n = 0; n < x.length; n++) i = n; return i;
return a[++i];
++i; return [o.key, i];
for (let n = 0; n < j; n++) x = n;
for (let n = 0; n <= j; n++) x = n;
for (let n = 0; n < 3; n++) x = n;
o.key = ++i;
x = i ? j : d; return [x];
x = (shape) => { if (shape) return shape.key }; for (const shape of shapes) x(shape); expireCountdown(); return shapes.map(x);
return ((n) => n && j)(i);
return i && o.key;
return [i && 1];
if (i) return j;
return i || o.key;
if (i || j) return 1;
return [i || 1];
if (!i) return 1;
return [1, 2, 3, i];
x = 1; o.key = 2;
return f(1);
return o.call(1);
return Math.sign(-1);
return [1, o.key];
return [1, 2, i];
x = {}; x.added = 1;
return ((p, n) => p.method(i, n))(o, j);
return o.method(o.key);
return o.method(i);
x = new Map([[1, 2]]); return x.get(i);
return a.push(i);
return o.method(i, j);
return o.method();
return a.pop();
return o.method(o.key, 1);
return o.method(i, 1);
return s.indexOf("e");
return s.charCodeAt(j);
return s.slice(1, 2);
x = shapes[round & 1]; return [x.method(i)];
x = shapes[round & 1]; return [x.method()];
return f(i, j);
return o.call(i, j);
return Math.hypot(i, j);
return new Thing(i, j).key;
return [i, j, d];
return f(i);
return s.charCodeAt(0, 0) + s.charCodeAt((x = 1, j));
return o.call(i);
return isNaN(d);
return Math.sign(i);
return new Thing(i).key;
return [i, a[j]];
return [i, o.key];
x = shapes[round & 1]; return [i, x.key];
x = i; if (x) return j;
return [i, 1];
return [i, j];
x = i; return x;
return i + j * i;
return i * j;
return d + d * d;
return d * d * d;
return d - d * d;
return () => i + j;
{ let n = 1; x = () => n; } return x();
return [!!i];
try { x = 1; f() } catch { x = 2 }
for (let n = 0; n < j; n++) a[n] = i;
a[j] = i; return [i];
function Pair(n) { "use strict"; this.first = n; this.second = n } return [new Pair(i), new Pair(j)];
x = {}; x.first = i; x.second = j; x.third = d;
x = {}; x.first = i; return;
x = {}; x.first = i; x.second = j;
return ((n) => { i = n; return [j] })(d) + i;
o.key = j; return o.method();
o.key = j; return o.real;
if (i) o.key = j; else x = 1;
o.key = j; return [1, i];
o.key = j; return i;
o.key = j; return;
x = round & 1 ? o : o.inner; x.key = i; x.key = j; return x.key;
let n = i; x = () => n++; n = j; return [n, x()];
let n, m; x = () => n++ + m++; n = i; m = j; return x();
return j + (i << 1);
return j | (i << 1);
return j + (i >> 1);
x = Int32Array.of(4, 5, 6); return x[i >> 1];
x = Uint16Array.of(4, 5, 6); return x[i >> 1];
x = new Int16Array(3); x[i >> 1] = j;
x = new Int32Array(3); x[i >> 1] = j;
return i - j;
return f(i - 1);
return [a[i++], i];
return [i++, i];
