//! The default locale.

/// From the variables that node reads, in its order. `de_CH.UTF-8` gives `de-CH`. The engine takes `C`, and anything else
/// that names no language, for `en-US`.
pub fn of_environment() -> Option<String> {
    let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().flat_map(std::env::var);
    let setting = settings.find(|setting| !setting.is_empty())?;
    setting.split(['.', '@']).next().map(|name| name.replace('_', "-"))
}
