//! What `Bjson` does with bad and large input. `cli/tests/scripts/ng/bjson.js` holds its format to quickjs-ng's.

use super::failure;
use cairn::{Bjson, Engine, Error, Value};

const SAMPLE: &str = "const o = { text: 'é€', [Symbol.for('s')]: 2n ** 70n, 3: new Date(0) };
    [o, o, /a/gi, new Map([[1.5, new Set([null])]]), new Int16Array(3), Object('boxed')]";

fn written(engine: &mut Engine, source: &str, format: Bjson) -> cairn::Result<Vec<u8>> {
    let value: Value = engine.eval(source)?;
    format.write(engine, &value)
}

/// Makes the checksum right again, as only someone who meant to could.
fn seal(bytes: &mut Vec<u8>) {
    if (bytes.len() - 5).is_multiple_of(4) {
        bytes.push(0);
    }
    let word = |part: &[u8]| part.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let sum = bytes[5..]
        .chunks(4)
        .fold(0u32, |sum, part| sum.wrapping_add(word(part)).wrapping_mul(0x9E37_0001));
    bytes[1..5].copy_from_slice(&sum.to_le_bytes());
}

#[test]
fn any_changed_byte_or_lost_end_is_noticed() {
    let (mut engine, format) = (Engine::new(), Bjson::new().references(true));
    let bytes = written(&mut engine, SAMPLE, format).unwrap();
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 0x10;
        assert!(failure(format.read(&mut engine, &damaged)).contains("SyntaxError"));
        assert!(failure(format.read(&mut engine, &bytes[..position])).contains("SyntaxError"));
    }
}

#[test]
fn forged_bytes_give_a_value_or_an_exception() {
    let (mut engine, format) = (Engine::new(), Bjson::new().references(true));
    let (bytes, mut random) =
        (written(&mut engine, SAMPLE, format).unwrap(), fastrand::Rng::with_seed(1));
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut forged = bytes.clone();
        for _ in 0..random.usize(1..4) {
            forged[random.usize(5..bytes.len())] =
                if random.bool() { random.u8(..24) } else { random.u8(..) };
        }
        seal(&mut forged);
        match format.read(&mut engine, &forged) {
            Ok(value) => accepted += usize::from(format.write(&mut engine, &value).is_ok()),
            Err(error) => assert!(matches!(error, Error::Exception(_)), "{error}"),
        }
    }
    assert!(accepted > 100);
}

#[test]
fn depth_takes_no_stack() {
    let mut engine = Engine::new();
    let bytes = written(
        &mut engine,
        "let a = []; for (let i = 0; i < 20000; i++) a = [a]; a",
        Bjson::new(),
    );
    let copy = Bjson::new().read(&mut engine, &bytes.unwrap()).unwrap();
    engine.set_global("copy", copy).unwrap();
    assert_eq!(engine.eval::<u32>("let n = 0; while (copy = copy[0]) n++; n").unwrap(), 20000);
}

#[test]
fn output_that_doubles_at_each_level_ends_at_the_memory_limit() {
    let mut engine = Engine::builder().memory_limit(2 << 20).build();
    let source = "let a = 'x'.repeat(1000); for (let i = 0; i < 60; i++) a = [a, a]; a";
    assert!(matches!(written(&mut engine, source, Bjson::new()), Err(Error::MemoryLimit)));
}
