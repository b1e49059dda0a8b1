//! `Math.random`: SplitMix64, seeded for each engine. It is not fit for secrets.

use crate::builtins::prelude::*;
use crate::system::random_seed;

#[derive(Trace, Saved)]
#[trace(name = "RandomGenerator")]
pub struct Generator(u64);

impl Default for Generator {
    fn default() -> Generator {
        Generator(random_seed())
    }
}

impl State for Generator {}

pub fn set_seed(vm: &mut Vm, seed: u64) {
    vm.state::<Generator>().0 = seed;
}

pub fn random(vm: &mut Vm, _: Call) -> JsResult<Value> {
    let Generator(state) = vm.state();
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let bits = mix(mix(mix(*state, 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1);
    Ok(Value::double((bits >> 11) as f64 / (1u64 << 53) as f64))
}
