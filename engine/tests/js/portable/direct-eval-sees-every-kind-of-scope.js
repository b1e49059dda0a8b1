function outer(parameter, withDefault = eval("parameter + 1")) {
  let lexical = 3;
  eval("var declared = 4; function hoisted() { return lexical }");
  with ({ property: 5 }) {
    try {
      throw 6;
    } catch (caught) {
      return eval("[parameter, withDefault, hoisted(), declared, property, eval('caught'), arguments.length, this.own]");
    }
  }
}
assert.deepEqual(outer.call({ own: 7 }, 1), [1, 2, 3, 4, 5, 6, 1, 7]);

class Base {
  greet() { return "base" }
}
class Derived extends Base {
  #field = eval("1");
  get #accessor() { return 2 }
  #method() { return 3 }
  static name = eval("typeof this");
  constructor() {
    eval("super()");
    this.target = eval("new.target");
  }
  greet() { return eval("[super.greet(), this.#field, this.#accessor, this.#method(), #field in this]") }
}
assert.deepEqual(new Derived().greet(), ["base", 1, 2, 3, true]);
assert.equal(new Derived().target, Derived);
assert.equal(Derived.name, "function");

assert.throws(ReferenceError, () => { eval("early"); let early }, "Cannot access 'early' before initialization");
assert.throws(SyntaxError, () => { let clash; eval("var clash") });
assert.equal(Function("a", "return eval('a * 2')")(4), 8);
