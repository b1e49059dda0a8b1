//! What of the module system a snapshot can hold.

use super::origin::OriginKey;
use super::*;
use crate::snapshot::Catalogue;

pub fn list_saved(list: &mut Catalogue) {
    list.record::<Module>();
    list.record::<ModuleMap>();
    list.record::<Origin>();
    list.memo("modules", &MAP_KEY);
    list.state::<OriginKey>();
    list.state_then::<Registry>(|vm, restored| {
        let registry = vm.state::<Registry>();
        *registry = Registry { host: registry.host, ..restored };
    });
    list.intrinsic("import", &DYNAMIC_IMPORT);
    list.intrinsic("importMeta", &IMPORT_META);
    list.native("module fulfilled", &evaluate::FULFILLED);
    list.native("module rejected", &evaluate::REJECTED);
    list.native("module run deferred", &evaluate::RUN_DEFERRED);
}
