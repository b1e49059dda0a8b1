use cairn::{Engine, Result};

#[test]
fn a_plain_call_works_and_a_locale_or_options_names_the_feature() -> Result<()> {
    let mut engine = Engine::new();
    let plain =
        "[typeof Intl, 1234.5.toLocaleString(), 'e\\u0301'.localeCompare('\\u00e9')].join()";
    assert_eq!(engine.eval::<String>(plain)?, "undefined,1234.5,0");
    for call in [
        "1..toLocaleString('de')",
        "[1n].toLocaleString(undefined, { style: 'percent' })",
        "new Date(0).toLocaleDateString(undefined, { timeZone: 'UTC' })",
        "'a'.localeCompare('b', 'sv')",
        "'i'.toLocaleUpperCase('tr')",
    ] {
        let error = engine.eval::<()>(call).unwrap_err().to_string();
        assert!(error.starts_with("RangeError") && error.contains("`intl`"), "{call}: {error}");
    }
    Ok(())
}
