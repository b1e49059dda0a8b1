//! What the macros say of mistakes. The library's own tests run what they expand to.

use crate::{class, convert};

fn complaint(options: &str, block: &str) -> String {
    let outcome = class::expand(options.parse().unwrap(), &syn::parse_str(block).unwrap());
    outcome.expect_err(block).to_string()
}

#[test]
fn a_mistake_in_a_class_is_named() {
    for (items, expected) in [
        ("fn f(self) {}", "take `&self` or `&mut self`"),
        ("async fn f(&self) {}", "a method cannot be `async`"),
        ("unsafe fn f() {}", "scripts cannot call an `unsafe`"),
        ("fn f<T>(&self, it: T) {}", "scripts cannot call a generic"),
        ("fn f(&self, other: &Self) {}", "only `&str` and `&mut Context`"),
        ("fn f(n: i32, cx: &mut Context) {}", "the context comes before"),
        (
            "fn f(a: A, b: A, c: A, d: A, e: A, f: A, g: A, h: A, i: A) {}",
            "a function takes at most eight",
        ),
        ("#[js(get)] fn f(&mut self) {}", "a getter takes"),
        ("#[js(set)] fn f(&mut self) {}", "a setter takes"),
        ("#[js(iterator)] fn f() {}", "an iterator takes"),
        ("#[js(constructor)] fn f(&self) {}", "a constructor takes no"),
        ("#[js(get, set)] fn f(&self) {}", "`set` cannot go with `get`"),
        ("#[js(getter)] fn f(&self) {}", "expected `constructor` or `get`"),
        (
            "fn a_b(&self) {} #[js(set)] fn set_a_b(&mut self, n: i32) {}",
            "the class already has a `aB`",
        ),
    ] {
        let found = complaint("", &format!("impl A {{ {items} }}"));
        assert!(found.starts_with(expected), "{items}: {found}");
    }
    assert!(complaint("", "impl Clone for A {}").contains("not a trait's"));
    assert!(complaint("", "impl<T> A<T> {}").contains("cannot be generic"));
    assert!(complaint("extend = B", "impl A {}").contains("`extends = Type`"));
}

#[test]
fn a_type_that_cannot_derive_its_conversions_is_told_why() {
    for (item, expected) in [
        ("struct A(i32, i32);", "expected a struct with named fields"),
        ("enum A { B(i32) }", "a variant with fields needs"),
        ("struct A { #[js(get)] b: i32 }", "expected `default` or `skip`"),
    ] {
        let found = convert::from_js(&syn::parse_str(item).unwrap()).unwrap_err().to_string();
        assert!(found.starts_with(expected), "{item}: {found}");
    }
}
