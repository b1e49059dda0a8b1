//! Every way in which an outline differs from its source.
//!
//! The table is the whole list, and a test holds the code to it. Each row gives all the distinct outlines that
//! `boa_parser` is shown for a source. A line break is written `↵`, and `x×9` is nine of `x`.
//!
//! # Stand-ins ([`stand_ins`])
//!
//! | Source | Outlines | Reason |
//! | --- | --- | --- |
//! | `x = /re/g, 'y'` | `A=B` `_=A` | Names and literals become distinct capitals, so outlines recur. The lowering decodes them, and raises the errors about names |
//! | `async => of` | `A=>B` | So does a contextual keyword that is a name where it stands, which `boa_parser` may mistake |
//! | `f(this, null)` | `A` `_(A)` | So do the keywords that are operands |
//! | `import('m')` | `A()` `_(A)` | So do `import`, `super` and the `new` of `new.target`, whose rules depend on the code around the outline |
//! | `x >>>= y - z / 2` | `A+=B+C%D` | One operator stands for all of its precedence. A `/` could be taken to start a regular expression |
//! | `x \|\| y && z` | `A&&B&&C` | `boa_parser` recurses for each `\|\|` but loops over `&&`. The lowering restores the precedence |
//! | `typeof void x--` | `! !A++` | `await` too is shown as `!`, so that it needs no async function around it |
//! | `x: while (1) break x` | `A:while(0)debugger` `_=A` | A jump's target may be outside the outline. `debugger` is a statement that is valid anywhere |
//! | `{ using x = y }` | `{}` `const A=B` | `using` has the grammar of `const`, in `for` heads too. The `await` of `await using` and `for await` is dropped |
//! | `(f)() = 1` | `(_)()._=A` `_=A` | `boa_parser` refuses a call as a target, which sloppy code allows |
//! | `[(x)] = y` | `[]=A` `[(_)._]=_` `_=A` | It also refuses a target in parentheses, within a pattern |
//! | `x = { [k]: v }` | `A={}` `_={A:B}` `_=A` | A computed key is shown as a plain one, since it refuses `({ [k]: v = 1 } = x)` |
//! | `0↵(y) +↵z` | `A↵()+B` `_(A)` | A line break is kept only between tokens where one can end a statement |
//!
//! # Omissions ([`omissions`], [`chains`])
//!
//! What is left out gets outlines of its own when the lowering reaches it. A [wrapper](wrappers) makes a statement of
//! each.
//!
//! | Source | Outlines | Reason |
//! | --- | --- | --- |
//! | `x.y(z)[w].v` | `A` `_(A)` `_=A` | The links after a name do not change the grammar. The lowering checks what is assigned to |
//! | `new x.y(z)` | `new A()` `_(A)` | Arguments after a `new` may be its own, so they stay |
//! | `function f(p) { return p }` | `function A(B){}` `return A` | Blocks are empty, so trees stay small and `boa_parser` has no scopes to analyse |
//! | `x; y, z` | `A;` `A` `_=A` | An outline ends where the next statement starts, or at a comma outside brackets |
//! | `let x = 1, y` | `let A=B` `var A` | That goes for declarations too |
//! | `if (x) y; else z` | `if(0)A;` `if(_)A` `_=A` | It ends at an `else`, so that a long chain does not nest |
//! | `do x; while (y)` | `debugger` `while(_)A;` `do;while(0)` `_=A` | The body of a `do` may hold such an end, so the body and the test are shown apart |
//! | `switch (x) { case y: }` | `switch(0){}` `switch(_){case A:}` `_=A` | A `case` label is shown alone |
//! | `0(x, y, z)` | `A()` `_(A)` | A list is empty, since short outlines recur |
//! | `[x, y, z]` | `[]` `[A]` | Likewise an array |
//! | `[x, y, z] = w` | `[]=A` `[A]=_` | Likewise a pattern that is assigned to |
//! | `({ x, y, z } = w)` | `(_)` `_={}=A` `_={A}=_` | Likewise an expression in parentheses, which `boa_parser` copies: that is quadratic when they nest |
//! | `var [x, y, z] = v, { p, q, r } = w` | `var[]=A` `var[A]=_` `var {}=A` `var{A}=_` | Likewise a pattern that declares |
//! | `` `${x}${y + z}` `` | `` `${0}` `` `_=A` `_=A+B` | Likewise a template |
//! | `'x'[y]` | `A[0]` `_=A` | Likewise an index |
//! | `while (x) y` | `while(0)A` `_=A` | Likewise the head of a statement |
//! | `class C { x = 1; m() {} }` | `class A{}` `_=class{A=B;}` `_=class{A(){}}` | A class body is always empty |
//! | `x+×40 y` | `A+B+C+D+E+F+G+H+I+J+K+L+M+N+O+P+Q+R+S+T+U+V+W+X+Y+Z+AB+BB+CB+DB+EB+FB+GB+HB+IB` `_=A` | A long chain loses its middle, which `boa_parser` would build and drop recursively, and without a pause |
//! | `x+×31 y?z:×40 w` | `A+B+C+D+E+F+G+H+I+J+K+L+M+N+O+P+Q+R+S+T+U+V+W+X+Y+Z+AB+BB+CB+DB+EB+FB?GB:HB?IB:JB` `_=A` | Likewise a chain of conditionals |
//!
//! The lowering reads `import` and `export` declarations by itself, and outlines only what an `export` declares.

pub(crate) mod chains;
pub(crate) mod omissions;
pub(crate) mod stand_ins;
#[cfg(test)]
mod tests;
pub(crate) mod wrappers;

pub(crate) use omissions::shown_tokens;
