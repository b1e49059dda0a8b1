//! Errors that belong to a place in a source at which no frame stands: syntax errors, and failed imports.

use crate::heap::Trace;
use crate::object::{Attributes, Object, Property};
use crate::snapshot::Saved;
use crate::value::{Key, Record, Symbol, SymbolKind, Value};
use crate::vm::{ErrorKind, State, Thrown, Vm};
use cairn_syntax::Source;
use std::sync::Arc;

#[derive(Clone, Trace, Saved)]
#[trace(name = "ErrorOrigin")]
pub struct Origin {
    #[trace(plain, with = crate::snapshot::source)]
    pub source: Arc<Source>,
    pub offset: u32,
}

/// The private name under which an error keeps its origin.
#[derive(Default, Trace, Saved)]
#[trace(name = "ErrorOriginKey")]
pub struct OriginKey(Option<Symbol>);

impl State for OriginKey {}

impl Origin {
    fn key(vm: &mut Vm) -> Key {
        let key = vm
            .state::<OriginKey>()
            .0
            .unwrap_or_else(|| Symbol::unique(vm, None, SymbolKind::Private));
        vm.state::<OriginKey>().0 = Some(key);
        key.into()
    }

    pub fn of(vm: &mut Vm, error: Object) -> Option<Origin> {
        let property = error.stored_property(Origin::key(vm))?;
        Record::<Origin>::from_internal(property.value).map(|origin| Origin::clone(&origin))
    }

    /// Throws `error`, which gets this origin unless it has one.
    pub fn throw(self, vm: &mut Vm, error: Value) -> Thrown {
        let key = Origin::key(vm);
        if let Some(error) = error.downcast::<crate::vm::ErrorData>().map(|error| error.object())
            && error.stored_property(key).is_none()
        {
            let origin = Record::new(vm, self).internal();
            error.add_property(vm, key, Property::new(origin, Attributes::NONE));
        }
        vm.throw(error)
    }

    pub fn syntax_error(self, vm: &mut Vm, message: impl std::fmt::Display) -> Thrown {
        let error = vm.new_error(ErrorKind::Syntax, message);
        self.throw(vm, error.into())
    }
}
