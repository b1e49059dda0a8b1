//! The property keys that the engine itself uses often. For any other, there is `Vm::key`.

use crate::heap::Trace;
use crate::object::Space;
use crate::value::{Key, Str, Symbol, SymbolKind, Units};

macro_rules! keys {
    ($(#[$doc:meta])* $table:ident, $make:ident: $($field:ident $text:literal)*) => {
        $(#[$doc])*
        #[derive(Trace)]
        pub struct $table {
            $(pub $field: Key,)*
        }

        impl $table {
            pub(in crate::vm) fn new(space: &mut Space) -> $table {
                $table { $($field: $make(space, $text),)* }
            }

            #[allow(dead_code, reason = "only symbols are looked up")]
            pub fn find(&self, text: &str) -> Option<Key> {
                match text {
                    $($text => Some(self.$field),)*
                    _ => None,
                }
            }
        }
    };
}

fn name(space: &mut Space, text: &str) -> Key {
    Key::from_units(&mut space.heap, &mut space.atoms, Units::Latin1(text.as_bytes()))
}

fn symbol(space: &mut Space, description: &str) -> Key {
    let description = Str::new(space, Units::Latin1(description.as_bytes()));
    Symbol::unique(space, Some(description), SymbolKind::Unique).into()
}

keys! {
    /// String keys, interned when the engine is made.
    Names, name:
    bigint "bigint" boolean "boolean" callee "callee" configurable "configurable" constructor "constructor"
    define_property "defineProperty" done "done" enumerable "enumerable" first "first" function "function" get "get"
    get_own_property_descriptor "getOwnPropertyDescriptor" groups "groups" has "has" index "index" input "input"
    last_index "lastIndex" length "length" message "message" name "name" next "next" number "number" object "object"
    promise "promise" prototype "prototype" return_ "return" set "set" stack "stack" string "string" symbol "symbol"
    then "then" to_json "toJSON" to_string "toString" undefined "undefined" value "value" value_of "valueOf"
    writable "writable"
}

keys! {
    /// The well-known symbols, which all realms share.
    Symbols, symbol:
    async_dispose "Symbol.asyncDispose" async_iterator "Symbol.asyncIterator" dispose "Symbol.dispose"
    has_instance "Symbol.hasInstance" is_concat_spreadable "Symbol.isConcatSpreadable" iterator "Symbol.iterator"
    match_ "Symbol.match" match_all "Symbol.matchAll" replace "Symbol.replace" search "Symbol.search"
    species "Symbol.species" split "Symbol.split" to_primitive "Symbol.toPrimitive" to_string_tag "Symbol.toStringTag"
    unscopables "Symbol.unscopables"
}
