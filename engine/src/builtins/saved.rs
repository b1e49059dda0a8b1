//! What of the standard library a snapshot can hold. The built-ins that properties lead to need no line here.

use super::collection::{iterator::TableIterator, table::Table};
use super::*;
use crate::snapshot::Catalogue;

pub fn list_saved(list: &mut Catalogue) {
    list.payload::<array::iterator::ArrayIterator>();
    list.payload::<branded::Branded>();
    list.payload::<data_view::DataView>();
    list.payload::<date::Date>();
    list.payload::<error::call_site::Site>();
    list.payload::<finalization_registry::Registry>();
    list.payload::<json::paused::Paused>();
    list.payload::<json::RawJson>();
    list.payload_then(json::stringify::Serializer::restore_caches);
    list.payload::<regexp::iterator::MatchIterator>();
    list.payload_then(regexp::long_search::LongSearch::restore_caches);
    list.payload::<regexp::RegExp>();
    list.payload::<string::iterator::StringIterator>();
    list.payload_then(Table::<1>::restore_caches);
    list.payload_then(Table::<2>::restore_caches);
    list.payload::<TableIterator<1>>();
    list.payload::<TableIterator<2>>();
    list.payload::<weak_map::WeakTable<false>>();
    list.payload::<weak_map::WeakTable<true>>();
    list.payload::<weak_ref::WeakRef>();

    list.record::<finalization_registry::Group>();
    list.record::<regexp::pattern::Pattern>();
    list.record::<regexp::pattern::Shared>();
    list.record_then(string::replace::Matches::restore_caches);
    list.memo("regular expressions", &regexp::pattern::SHARED_KEY);

    list.state_then(array::join::Joins::adopt);
    list.state_then(atomics::wait::Agent::adopt);
    list.state::<math::random::Generator>();

    list.intrinsic("ArrayIteratorPrototype", &array::iterator::PROTOTYPE);
    list.intrinsic("AsyncFunctionPrototype", &generator::ASYNC_FUNCTION_PROTOTYPE);
    list.intrinsic(
        "AsyncGeneratorFunctionPrototype",
        &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
    );
    list.intrinsic("CallSitePrototype", &error::call_site::PROTOTYPE);
    list.intrinsic("GeneratorFunctionPrototype", &generator::FUNCTION_PROTOTYPE);
    list.intrinsic("IteratorHelperPrototype", &iterator::HELPER_PROTOTYPE);
    list.intrinsic("IteratorWrapperPrototype", &iterator::WRAPPER_PROTOTYPE);
    list.intrinsic("MapIteratorPrototype", &map::ITERATOR_PROTOTYPE);
    list.intrinsic("PrivateMapIteratorPrototype", &map::PRIVATE_ITERATOR_PROTOTYPE);
    list.intrinsic("PrivateSetIteratorPrototype", &set::PRIVATE_ITERATOR_PROTOTYPE);
    list.intrinsic("RegExpStringIteratorPrototype", &regexp::iterator::PROTOTYPE);
    list.intrinsic("SetIteratorPrototype", &set::ITERATOR_PROTOTYPE);
    list.intrinsic("StringIteratorPrototype", &string::iterator::PROTOTYPE);
    list.intrinsic("ThrowTypeError", &function::THROW_TYPE_ERROR);

    list.native("promise group fill", &promise::group::FILL);
    list.native("promise group fulfil", &promise::group::FULFILL);
    list.native("promise group reject", &promise::group::REJECT);
    list.native("proxy revoke", &proxy::REVOKE);

    #[cfg(feature = "intl")]
    intl::list_saved(list);
    #[cfg(feature = "temporal")]
    temporal::saved::list_saved(list);
}
