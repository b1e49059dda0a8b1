use cairn::{Engine, Error, Result};

const SAMPLE: &str =
    "[new Intl.NumberFormat().resolvedOptions().locale, 1234.5.toLocaleString()].join(' ')";

#[test]
fn the_host_chooses_the_default_locale() -> Result<()> {
    assert_eq!(Engine::new().eval::<String>(SAMPLE)?, "en-US 1,234.5");
    for (tag, expected) in
        [("de-at", "de-AT 1\u{A0}234,5"), ("tlh", "en-US 1,234.5"), ("?", "en-US 1,234.5")]
    {
        assert_eq!(Engine::builder().locale(tag).build().eval::<String>(SAMPLE)?, expected);
    }
    let mut turkish = Engine::builder().locale("tr").build();
    assert_eq!(turkish.eval::<String>("'i'.toLocaleUpperCase()")?, "İ");
    Ok(())
}

#[test]
fn its_objects_and_results_count_toward_the_memory_limit() {
    for source in [
        "globalThis.all = Array.from({ length: 30000 }, () => new Intl.DateTimeFormat())",
        "globalThis.all = Array.from({ length: 1400 }, (_, n) => {
            const timeZone = `+${new Date(n * 6e4).toISOString().slice(11, 16)}`;
            const format = new Intl.DateTimeFormat('en', { timeZone });
            return format.format(0), format;
        })",
        "new Intl.ListFormat().format(Array(100).fill('x'.repeat(1e6)))",
        "Intl.getCanonicalLocales(Array.from({ length: 30000 }, (_, n) => 'en-x-' + n))",
    ] {
        let outcome = Engine::builder().memory_limit(8 << 20).build().eval::<()>(source);
        assert!(matches!(outcome, Err(Error::MemoryLimit)), "{source}: {outcome:?}");
    }
}

#[test]
fn long_input_is_stopped() -> Result<()> {
    for source in [
        "long.localeCompare(upper)",
        "long.toLocaleUpperCase('tr')",
        "new Intl.Segmenter('en', { granularity: 'word' }).segment(long).containing(0)",
        "new Intl.Segmenter().segment(long).containing(long.length - 1)",
        "Intl.getCanonicalLocales({ length: 2 ** 53 })",
    ] {
        let mut engine = Engine::new();
        engine.eval::<()>("var long = 'a'.repeat(1e6), upper = long.toUpperCase()")?;
        engine.set_fuel(Some(50_000));
        let outcome = engine.eval::<()>(source);
        assert!(matches!(outcome, Err(Error::OutOfFuel)), "{source}: {outcome:?}");
    }
    Ok(())
}
