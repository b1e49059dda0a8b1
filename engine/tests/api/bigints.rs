//! BigInt operators, against `num_bigint`'s.

use cairn::{Engine, Function, Result};
use num_bigint::BigInt;
use num_traits::{One, Zero};

/// On either side of each size at which the engine changes its method.
const LENGTHS: [u64; 12] = [0, 1, 1, 2, 2, 3, 4, 16, 17, 64, 66, 133];

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0 ^ self.0 >> 32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next() as usize % choices.len()]
    }

    /// Extreme digits make carries run far, and make long division correct its guesses.
    fn integer(&mut self) -> BigInt {
        let magnitude = (0..self.pick(&LENGTHS)).fold(BigInt::ZERO, |high, _| {
            let (any, half) = (self.next(), 1 << 63);
            (high << 64) + self.pick(&[0, 0, 1, half - 1, half, !1, !0, !0, any, any >> 40])
        });
        magnitude * self.pick(&[1, -1])
    }
}

fn wrapped(number: &BigInt, bits: u64, signed: bool) -> BigInt {
    let modulus = BigInt::one() << bits;
    let low = number & (&modulus - 1u8);
    if signed && bits > 0 && low.bit(bits - 1) { low - modulus } else { low }
}

#[test]
fn operators_agree_with_another_implementation() -> Result<()> {
    let mut engine = Engine::new();
    let operate: Function = engine.eval(
        "(left, right, bits) => {
            const a = BigInt(left), b = BigInt(right), n = BigInt(bits);
            let up = a, down = a;
            return [
                a + b, a - b, a * b, b && a / b, b && a % b, a & b, a | b, a ^ b,
                a << n, a >> n, a << -n, a >> -n, -a, ~a, ++up, --down, a ** (n % 4n),
                BigInt.asUintN(bits, a), BigInt.asIntN(bits, a), (a > b) - (a < b), +(a === b),
            ].map((result) => result.toString(16));
        }",
    )?;
    let to_number: Function = engine.eval("text => Number(BigInt(text))")?;
    let mut random = Random(1);
    for _ in 0..2000 {
        let (a, b) = (&random.integer(), &random.integer());
        let bits = (random.pick(&LENGTHS) * 64 + random.pick(&[0, 1, 2, 40])).saturating_sub(1);
        let (quotient, remainder) = if b.is_zero() { Default::default() } else { (a / b, a % b) };
        let expected = [
            vec![a + b, a - b, a * b, quotient, remainder, a & b, a | b, a ^ b],
            vec![a << bits, a >> bits, a >> bits, a << bits],
            vec![-a, !a, a + 1, a - 1, a.pow(bits as u32 % 4)],
            vec![wrapped(a, bits, false), wrapped(a, bits, true)],
            vec![(a.cmp(b) as i8).into(), (a == b).into()],
        ];
        let expected: Vec<_> = expected.iter().flatten().map(|it| it.to_str_radix(16)).collect();
        let found: Vec<String> = operate.call(&mut engine, (a.to_string(), b.to_string(), bits))?;
        assert_eq!(found, expected, "for {a:#x}, {b:#x} and {bits} bits");
        let number: f64 = to_number.call(&mut engine, a.to_string())?;
        assert_eq!(number, a.to_string().parse::<f64>().unwrap(), "for {a:#x}");
    }
    Ok(())
}
