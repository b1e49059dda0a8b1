// Each line after the heading below gets a loop of its own, where `i` is an integer, `d` a double, `s` a string, `o` an
// object, `a` an array, `f` a function and `x` a spare variable.
var global = 0;
let lexical = 0;
{
  function hoisted() {}
}
const typed = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const [i8, u8, i16, u16, i32, u32, f32, f64] = typed.map((Type) => new Type(4));
const shapes = Array.from({ length: 8 }, (_, n) => ({ [`own${n}`]: n, key: n, method() {} }));
const accessors = { get key() { return 1; }, set key(value) {} };

class Base {
  #field = 0;
  static touch(base) {
    base.#field = #field in base ? base.#field : 0;
  }
}
class Derived extends Base {
  constructor() {
    super();
    super.key = super.other;
    return this;
  }
}
const base = new Base();

function sloppy() { return this; }
function variadic(...rest) { return rest; }
function counts() { return arguments.length + arguments[0]; }
function forwards() { return counts.apply(this, arguments); }
function leaks(first) { return arguments; }
function tail(f) { "use strict"; return f(); }
function* yields() { yield 1; }
function* delegates() { yield* yields(); }
async function awaits() { await 1; await settled; }
const settled = Promise.resolve();
const outer = ((first) => ((second) => ((third) => () => (first = third = first + second + third, first = 0))(0))(0))(0);

// Statements
x = i; x = d; x = null; x = s;
x = i + i; x = i - i; x = i * i; x = i / i; x = i % i; x = i & i; x = i | i; x = i ^ i; x = i << i; x = i >> i; x = i >>> i;
x = d + d; x = d - d; x = d * d; x = d / d; x = d + 0.5; x = d - 0.5; x = d * 0.5; x = d / 0.5;
x = i + 1; x = i - 1; x = i * 2; x = i / 2; x = i % 2; x = i & 1; x = i | 1; x = i ^ 1; x = i << 1; x = i >> 1; x = i >>> 1;
x = i === d; x = i !== d; x = i < d; x = i <= d; x = i > d; x = i >= d;
x = -i; x = ~i; x = !i; x = +d; x++; x--;
x = typeof s; x = i ** i; x = `${s}${i}`;
x = s + s;
x = s in o; x = o instanceof f; if (s in o) x = 1; if (o instanceof f) x = 1;
if (i) x = 1; else x = 2; if (!o) x = 1; x = o ?? i; if (o == null) x = 1; if (o != null) x = 1;
if (i == d) x = 1; if (i === d) x = 1; if (i < d) x = 1; if (i <= d) x = 1; if (i > d) x = 1; if (i >= d) x = 1;
if (i === 1) x = 1; if (i < 1) x = 1; if (i <= 1) x = 1; if (i > 1) x = 1; if (i >= 1) x = 1;
if (o === undefined) x = 1; if (s === "key") x = 1; if (typeof s === "number") x = 1;
switch (i) { case 0: x = 1; case 1: x = 2; case 2: x = 3; case 3: x = 4; }
debugger;
let captured = i; x = () => captured; captured = captured + 1;
for (let n = 0; n < 2; n++) x = () => n;
try { late; let late; } catch {}
try { const fixed = 1; fixed = 2; } catch {}
try { x = 1; } finally { x = 2; }
try { throw i; } catch {}
outer();
global = global + 1; lexical = lexical + 1;
with (o) x = key; delete missing;
(function () { "use strict"; global = f(); })();
x = o.key; o.key = i; x = o.toString; x = a.length; x = s.length; x = i8.length;
x = accessors.key; accessors.key = i;
x = shapes[round & 1]; x.key = x.key; x.method();
x = shapes[round & 7]; x.key = x.key; x.method();
x = a[0]; a[1] = i; x = a[i & 1]; x = s[i & 1];
x = o[s]; o[s] = i; o[s] += 1;
i8[i] = i8[i]; u8[i] = u8[i]; i16[i] = i16[i]; u16[i] = u16[i]; i32[i] = i32[i]; u32[i] = u32[i]; f32[i] = f32[i]; f64[i] = f64[i];
x = {}; x.added = i; delete x.added;
Base.touch(base);
x = class { #private; };
x = { first: i, second: d };
x = [i, d]; x = [1, 2, 3];
x = [...a, i];
x = /pattern/; f`template`;
f(); f(i, d); o.method(); sloppy(); tail(f);
f.call(o, i); f.apply(o, a);
Math.floor(d); Math.abs(d); Math.sqrt(d); Math.min(i, i); Math.max(i, i); Math.imul(i, i);
s.charCodeAt(0); s.charAt(0); a.push(i); a.pop();
Math.sign(d); isNaN(d);
f(...a); new f(...a);
new f(); new Base();
new Derived();
eval(i);
variadic(i, d); counts(i); forwards(i); leaks(i);
({ key: x } = o); [x] = a;
for (x of a);
for (x in o);
for (x of yields()); delegates().next();
x = yields(); x.next(); x.next(); for (x of new Set(a));
awaits();
