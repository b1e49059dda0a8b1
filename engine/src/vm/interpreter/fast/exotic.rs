//! Named loads from a binding's exotic objects, which go straight to the binding's function.
//!
//! No cache can hold such a load, so its instruction keeps the form that it was linked with. Without the feature `foreign`,
//! that form has no handler.

use super::*;
use crate::vm::runtime::internal::DirectTrap;

handlers! {
    GetProp(m, op: GetProp, guarded) {
        let object = m.input(&op.object);
        let [trap, target] = m.vm.direct_trap(object.as_object()?, DirectTrap::Get)?;
        let key = m.code().script()?.key(m.vm, op.key);
        let (values, window) = ([trap, Value::UNDEFINED, target, key.value(), object], m.above());
        m.fits(window, values.len())?;
        // SAFETY: just checked.
        unsafe { window.0.cast::<[Value; 5]>().write(values) };
        m.call_native_at(trap.as_native()?.native(), window, 3, op.dst, 0)
    }
}
