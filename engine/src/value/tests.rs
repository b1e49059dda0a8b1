//! Values and strings against simple models, on seeded random input.

use super::*;
use crate::Engine;
use crate::vm::Vm;
use fastrand::Rng;

/// The names of the kinds that `value` claims to be. There must be exactly one.
fn kinds_of(value: Value) -> Vec<&'static str> {
    let claims = [
        ("int", value.is_int()),
        ("double", value.is_double()),
        ("boolean", value.as_boolean().is_some()),
        ("undefined", value.is_undefined()),
        ("null", value.is_null()),
        ("hole", value.is_hole()),
        ("signal", value.is_signal()),
        ("object", value.is_object()),
        ("string", value.is_string()),
        ("symbol", value.is_symbol()),
        ("bigint", value.is_bigint()),
        ("internal", value.is_internal()),
    ];
    claims.into_iter().filter(|claim| claim.1).map(|claim| claim.0).collect()
}

/// Often at an edge of the encoding: a NaN with a payload, a zero, or near the limits of an int32.
fn any_double(rng: &mut Rng) -> f64 {
    const EDGES: [f64; 6] =
        [0.0, 5e-324, 2_147_483_648.0, 4_294_967_296.0, f64::MAX, f64::INFINITY];
    let magnitude = match rng.u8(..5) {
        0 => f64::from_bits(rng.u64(..)),
        1 => f64::from_bits(rng.u64(..) | 0x7FF << 52),
        2 => rng.i32(..).into(),
        3 => EDGES[rng.usize(..EDGES.len())],
        _ => EDGES[rng.usize(..EDGES.len())] + f64::from(rng.i8(-2..=2)) / 2.0,
    };
    if rng.bool() { magnitude } else { -magnitude }
}

#[test]
fn a_number_keeps_its_value_and_is_never_taken_for_anything_else() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..50_000 {
        let number = any_double(&mut rng);
        let is_int32 = number.fract() == 0.0
            && (-2_147_483_648.0..2_147_483_648.0).contains(&number)
            && number.to_bits() != (-0.0f64).to_bits();
        let narrowest = if is_int32 { "int" } else { "double" };
        for (value, kind) in [(Value::double(number), "double"), (Value::number(number), narrowest)]
        {
            assert_eq!(kinds_of(value), [kind], "{:#x}", number.to_bits());
            assert!(!value.is_cell() && !value.is_constant() && !value.is_nullish());
            for back in [value.as_number().unwrap(), value.number_or_nan()] {
                assert!(back.to_bits() == number.to_bits() || (back.is_nan() && number.is_nan()));
            }
            assert_eq!(
                value.both_ints(Value::int(-1)),
                (kind == "int").then_some((number as i32, -1))
            );
        }
        assert!(Value::int(number as i32).double_or_nan().is_nan());
    }
}

#[test]
fn every_other_value_has_one_kind_and_decodes_to_a_nan() {
    let mut engine = Engine::new();
    let vm = engine.vm();
    let (object, string) = (vm.new_object(), vm.string("text"));
    let (symbol, bigint) =
        (Symbol::unique(vm, None, SymbolKind::Unique), BigInt::from_i128(vm, -7));
    let cases = [
        (Value::UNDEFINED, "undefined"),
        (Value::NULL, "null"),
        (Value::TRUE, "boolean"),
        (Value::FALSE, "boolean"),
        (Value::HOLE, "hole"),
        (Value::REDIRECT, "signal"),
        (Value::SWITCHED, "signal"),
        (object.into(), "object"),
        (string.into(), "string"),
        (symbol.into(), "symbol"),
        (bigint.into(), "bigint"),
        (vm.realm().internal(), "internal"),
    ];
    for (value, kind) in cases {
        assert_eq!(kinds_of(value), [kind]);
        assert_eq!(value.is_nullish(), matches!(kind, "undefined" | "null"), "{kind}");
        assert_ne!(value.is_cell(), value.is_constant(), "{kind}");
        assert!(value.as_number().is_none() && value.number_or_nan().is_nan(), "{kind}");
    }
    assert_eq!(Value::from(object).as_object(), Some(object));
    assert_eq!(Value::from(string).as_flat_string(), Some(string));
    assert!(Value::from(symbol).as_symbol() == Some(symbol));
    assert!(Value::from(bigint).as_bigint() == Some(bigint));
}

/// From few letters, so that equal texts and array indices are common.
fn any_text(rng: &mut Rng) -> Vec<u16> {
    let alphabets: [&[u16]; 4] = [&[0x61], &[0x30, 0x31], &[0x61, 0xE9], &[0x61, 0x100, 0xD800]];
    let (alphabet, longest) = (alphabets[rng.usize(..4)], [3, 12, 60][rng.usize(..3)]);
    (0..rng.usize(..=longest)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
}

/// Strings that are built from one another, and so share ropes and buffers, each beside the text that it must have.
struct Strings<'a> {
    /// String `n` is `vm.held[n]`.
    vm: &'a mut Vm,
    texts: Vec<Vec<u16>>,
}

impl Strings<'_> {
    const COUNT: usize = 12;
    const MAX_LENGTH: usize = 3000;

    fn raw(&self, index: usize) -> RawStr {
        self.vm.held[index].as_raw_string().unwrap()
    }

    fn flat(&mut self, index: usize) -> Str {
        self.raw(index).flatten(self.vm).unwrap()
    }

    fn put(&mut self, index: usize, string: impl Into<Value>, text: Vec<u16>) {
        (self.vm.held[index], self.texts[index]) = (string.into(), text);
    }

    fn check(&mut self, index: usize) {
        assert_eq!(self.raw(index).len(), self.texts[index].len());
        assert_eq!(self.flat(index).units().iter().collect::<Vec<_>>(), self.texts[index]);
    }

    fn compare(&mut self, a: usize, b: usize) {
        let (left, right) = (self.flat(a), self.flat(b));
        let (text, order) = (&self.texts[a], self.texts[a].cmp(&self.texts[b]));
        assert_eq!(left.units().cmp(&right.units()), order);
        assert_eq!(left.equals(right), order.is_eq());
        let seed = self.vm.atoms.seed;
        assert_eq!(left.hash(seed), Units::Utf16(text).hash(seed), "a hash ignores the width");

        let [left, right] = [left, right].map(|string| self.vm.key_from_string(string).unwrap());
        assert_eq!(left == right, order.is_eq());
        let spelled = String::from_utf16_lossy(text);
        let index = spelled.parse().ok().filter(|index: &u32| index.to_string() == spelled);
        assert_eq!(left.as_index(), index.filter(|&index| index != u32::MAX));
    }

    fn step(&mut self, rng: &mut Rng) {
        let [target, a, b] = [(); 3].map(|()| rng.usize(..Strings::COUNT));
        match rng.u8(..16) {
            0..2 => {
                let text = any_text(rng);
                let string = Str::new(self.vm, Units::Utf16(&text));
                self.put(target, string, text);
            }
            2..6 if self.texts[a].len() + self.texts[b].len() < Strings::MAX_LENGTH => {
                let (left, right) = (self.raw(a), self.raw(b));
                let joined = left.concat(self.vm, right).unwrap();
                self.put(target, joined, [&self.texts[a][..], &self.texts[b]].concat());
            }
            // `a` stays as it was, though its buffer may be extended in place.
            6..9 if self.texts[a].len() < Strings::MAX_LENGTH => {
                let (mut string, mut text, piece) =
                    (self.raw(a), self.texts[a].clone(), any_text(rng));
                for _ in 0..rng.usize(1..24) {
                    let right = Str::new(self.vm, Units::Utf16(&piece)).raw();
                    string = string.concat(self.vm, right).unwrap();
                    text.extend(&piece);
                }
                self.put(target, string, text);
            }
            9..11 => {
                let length = self.texts[a].len();
                let start = rng.usize(..=length);
                let range = start..if rng.bool() { length } else { rng.usize(start..=length) };
                let slice = self.flat(a).slice(self.vm, range.clone());
                self.put(target, slice, self.texts[a][range].to_vec());
            }
            11 => {
                let mut builder = StringBuilder::default();
                let tail = any_text(rng);
                builder.push(self.flat(a).units());
                tail.iter().for_each(|&unit| builder.push_unit(unit));
                let built = self.vm.finish_string(&builder).unwrap();
                self.put(target, built, [&self.texts[a][..], &tail].concat());
            }
            12..14 => self.compare(a, b),
            14 if rng.u8(..4) == 0 => {
                self.vm.heap.wants_collection = true;
                if rng.bool() { self.vm.safepoint(&[]) } else { self.vm.collect_garbage(&[]) }
                    .unwrap();
            }
            _ => self.check(a),
        }
    }
}

#[test]
fn ropes_slices_and_atoms_have_the_text_of_a_plain_vector() {
    for seed in 0..16 {
        println!("seed {seed}");
        let (mut engine, mut rng) = (Engine::new(), Rng::with_seed(seed));
        let vm = engine.vm();
        vm.held = vec![vm.empty_string().into(); Strings::COUNT];
        let mut strings = Strings { vm, texts: vec![Vec::new(); Strings::COUNT] };
        (0..1500).for_each(|_| strings.step(&mut rng));
        (0..Strings::COUNT).for_each(|index| strings.check(index));
    }
}

#[test]
fn a_product_by_halves_is_the_whole_product() {
    let mut random = fastrand::Rng::with_seed(32);
    let edges = [0, 1, u32::MAX.into(), 1 << 32, 1 << 63, u64::MAX];
    let words = Vec::from_iter(edges.into_iter().chain((0..50).map(|_| random.u64(..))));
    for (&left, &right) in
        words.iter().flat_map(|left| words.iter().map(move |right| (left, right)))
    {
        assert_eq!(codegen::product_by_halves(left, right), u128::from(left) * u128::from(right));
    }
}
