//! Which releases can use stored data. Whatever is stored names the release that wrote it, and the oldest that can use it.

use semver::Version;

use crate::StoreError;

/// This release.
pub const CURRENT: &str = env!("CARGO_PKG_VERSION");
/// As an oldest release, this lets every release use the data.
pub const ANY: &str = "0.0.0";

/// Refuses data that needs a later release than this. `subject` begins the message.
pub fn check(subject: &str, written_by: &str, oldest: &str) -> Result<(), StoreError> {
    if admits(oldest, CURRENT) {
        return Ok(());
    }
    let [written_by, oldest] = [written_by, oldest].map(str::escape_debug);
    Err(StoreError::Unfit(format!(
        "{subject} was written by Turnhall {written_by} and needs {oldest} or later, but this is Turnhall {CURRENT}"
    )))
}

/// A version in a form that this release cannot read is a later one's.
fn admits(oldest: &str, release: &str) -> bool {
    Version::parse(oldest).is_ok_and(|oldest| Version::parse(release).is_ok_and(|release| oldest <= release))
}

#[cfg(test)]
mod tests {
    #[test]
    fn releases_are_compared_as_versions_and_not_as_text() {
        for (oldest, release, admitted) in [
            (super::ANY, super::CURRENT, true),
            ("0.9.0", "0.10.0", true),
            ("0.10.0", "0.10.0", true),
            ("0.10.0", "0.9.9", false),
            ("1.0.0", "1.0.0-rc.1", false),
            ("2031-spring", "1.0.0", false),
        ] {
            assert_eq!(super::admits(oldest, release), admitted, "{oldest} and {release}");
        }
    }
}
