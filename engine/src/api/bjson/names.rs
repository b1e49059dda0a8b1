//! The names that the format writes as a number, and the kinds of entry in its table of names.

use crate::api::raw::{Key, Vm};

pub const STRING: u8 = 1;
pub const REGISTERED_SYMBOL: u8 = 2;
pub const SYMBOL: u8 = 3;
/// This bit marks a well-known name, whose number starts in the six lowest bits.
pub const WELL_KNOWN: u8 = 0x80;
/// With this bit too, the higher bits of that number follow.
pub const CONTINUED: u8 = 0x40;

/// One past the number of the last well-known name.
pub const END: u32 = 241;

/// Numbered from 1.
const WELL_KNOWN_NAMES: &str = "\
    null|false|true|if|else|return|var|this|delete|void|typeof|new|in|instanceof|do|\
    while|for|break|continue|switch|case|default|throw|try|catch|finally|function|\
    debugger|with|class|const|enum|export|extends|import|super|using|implements|\
    interface|let|package|private|protected|public|static|yield|await||keys|size|length|\
    message|cause|errors|error|suppressed|stack|name|toString|toLocaleString|valueOf|eval|\
    prototype|constructor|configurable|writable|enumerable|value|get|set|of|__proto__|\
    undefined|number|boolean|string|object|symbol|integer|unknown|arguments|callee|caller|\
    <eval>|<ret>|<var>|<arg_var>|<with>|<using_dispose>|use|dispose|disposeAsync|lastIndex|\
    target|index|input|defineProperties|apply|join|split|construct|getPrototypeOf|\
    setPrototypeOf|isExtensible|preventExtensions|has|deleteProperty|defineProperty|\
    getOwnPropertyDescriptor|ownKeys|add|done|next|values|source|flags|global|unicode|raw|\
    rawJSON|new.target|this.active_func|<home_object>|<computed_field>|<static_computed_field>|\
    <class_fields_init>|<brand>|#constructor|as|from|fromAsync|meta|*default*|*|Module|\
    then|resolve|reject|promise|proxy|revoke|async|exec|groups|indices|status|reason|\
    globalThis|bigint|not-equal|timed-out|ok|toJSON|maxByteLength|zip|zipKeyed|Object|\
    Array|Error|Number|String|Boolean|Symbol|Arguments|Math|JSON|Date|Function|\
    GeneratorFunction|ForInIterator|RegExp|ArrayBuffer|SharedArrayBuffer|Uint8ClampedArray|\
    Int8Array|Uint8Array|Int16Array|Uint16Array|Int32Array|Uint32Array|BigInt64Array|\
    BigUint64Array|Float16Array|Float32Array|Float64Array|DataView|BigInt|WeakRef|\
    FinalizationRegistry|Map|Set|WeakMap|WeakSet|Iterator|Iterator Concat|Iterator Helper|\
    Iterator Wrap|Map Iterator|Set Iterator|Array Iterator|String Iterator|\
    RegExp String Iterator|Generator|Proxy|Promise|PromiseResolveFunction|\
    PromiseRejectFunction|AsyncFunction|AsyncFunctionResolve|AsyncFunctionReject|\
    AsyncGeneratorFunction|AsyncGenerator|EvalError|RangeError|ReferenceError|SyntaxError|\
    TypeError|URIError|InternalError|DOMException|CallSite|DisposableStack|\
    AsyncDisposableStack|SuppressedError|<brand>|Symbol.toPrimitive|Symbol.iterator|\
    Symbol.match|Symbol.matchAll|Symbol.replace|Symbol.search|Symbol.split|Symbol.toStringTag|\
    Symbol.isConcatSpreadable|Symbol.hasInstance|Symbol.species|Symbol.unscopables|\
    Symbol.asyncIterator|Symbol.dispose|Symbol.asyncDispose";

pub fn well_known(vm: &mut Vm, number: u32) -> Option<Key> {
    let name = WELL_KNOWN_NAMES.split('|').nth(number.checked_sub(1)? as usize)?;
    Some(
        vm.symbols
            .find(name)
            .filter(|_| name.starts_with("Symbol."))
            .unwrap_or_else(|| vm.key(name)),
    )
}

/// The number of a well-known symbol. A string can always be spelt out instead.
pub fn number_of_symbol(vm: &Vm, symbol: Key) -> Option<u32> {
    let is_it = |name: &str| name.starts_with("Symbol.") && vm.symbols.find(name) == Some(symbol);
    WELL_KNOWN_NAMES.split('|').position(is_it).map(|position| position as u32 + 1)
}
