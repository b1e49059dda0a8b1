//! The default locale, as the environment gives it.
#![cfg(feature = "intl")]

use crate::Folder;

fn printed(variables: &[(&str, &str)]) -> String {
    let script =
        "console.log(new Intl.Collator().resolvedOptions().locale, 1234.5.toLocaleString())";
    let folder = Folder::with(&[]);
    let ended = folder.command(&["-e", script]).envs(variables.iter().copied()).output().unwrap();
    String::from_utf8(ended.stdout).unwrap().trim_end().to_owned()
}

#[test]
fn the_first_variable_that_is_set_decides() {
    assert_eq!(printed(&[("LANG", "de_DE.UTF-8")]), "de-DE 1.234,5");
    assert_eq!(printed(&[("LANG", "de_DE"), ("LC_MESSAGES", "en_IN")]), "en-IN 1,234.5");
    assert_eq!(printed(&[("LC_ALL", "it_IT@euro"), ("LC_MESSAGES", "en_IN")]), "it-IT 1234,5");
    assert_eq!(printed(&[("LC_ALL", ""), ("LANG", "de_DE")]), "de-DE 1.234,5");
}

#[test]
fn what_names_no_language_is_american() {
    for name in ["", "C", "C.UTF-8", "POSIX", "zz_ZZ", "not a locale"] {
        assert_eq!(printed(&[("LANG", name)]), "en-US 1,234.5", "{name}");
    }
}
