//! Players' names: any script, and no two that a reader could take for one another.

use caseless::Caseless;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_normalization::UnicodeNormalization;

use crate::error::Error;

const LONGEST: usize = 32;
/// More marks than this on one letter spill over the lines around it.
const MOST_STACKED_MARKS: usize = 4;
/// Persian, Indic scripts and emoji are spelled with these.
const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];
pub const DELETED: &str = "Deleted player";
/// A generated name is one of these and a number.
pub const GENERATED: [&str; 2] = ["Guest", "Player"];

/// A name that has been checked, in its tidy form.
#[derive(Clone, Debug, PartialEq)]
pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let refuse = |problem: String| Err(Error::InvalidName(problem));
        if let Some((character, kind)) = text.chars().find_map(|character| Some((character, forbidden(character)?))) {
            return refuse(format!("must not hold {kind}, and this has U+{:04X}", u32::from(character)));
        }
        let name: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
        let mut stacks = name.split(|character| !unicode_normalization::char::is_combining_mark(character));
        if name.chars().count() > LONGEST || reading(&name).is_empty() {
            refuse(format!("must have 1 to {LONGEST} characters that can be seen"))
        } else if stacks.any(|marks| marks.chars().count() > MOST_STACKED_MARKS) {
            refuse(format!("must not have more than {MOST_STACKED_MARKS} marks on one letter"))
        } else if reading(&name).contains('@') {
            refuse("must not hold @, which would make it an email".to_owned())
        } else if is_reserved(&name) {
            refuse("must not look like one that the server gives out, such as Guest 123456".to_owned())
        } else {
            Ok(Self(name))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A name as it reads: the same whatever its case, Unicode form, spaces or look-alike letters.
pub fn reading(name: &str) -> String {
    let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    // The blank braille cell is neither a space nor ignorable, but shows nothing.
    let visible = name
        .nfkc()
        .filter(|&character| !character.is_whitespace() && !invisible.contains(character) && character != '\u{2800}');
    unicode_security::skeleton(&visible.default_case_fold().collect::<String>()).collect()
}

/// A name as it looks. Folding case first would miss that a capital I looks like l, and a Cyrillic В like B.
pub fn look(name: &str) -> String {
    reading(&unicode_security::skeleton(&name.nfkc().collect::<String>()).collect::<String>())
}

fn forbidden(character: char) -> Option<&'static str> {
    use GeneralCategory::*;
    match CodePointMapData::<GeneralCategory>::new().get(character) {
        Control | LineSeparator | ParagraphSeparator => Some("control characters"),
        Format if !JOINERS.contains(&character) => Some("invisible or direction-changing characters"),
        PrivateUse | Unassigned => Some("characters that Unicode does not define"),
        _ => None,
    }
}

fn is_reserved(name: &str) -> bool {
    let word = name.trim_end_matches(|character: char| character.is_numeric() || character == ' ');
    let is_like = |ours: &str, theirs: &str| reading(ours) == reading(theirs) || look(ours) == look(theirs);
    let digits = name[word.len()..].chars().filter(|character| character.is_numeric()).count();
    // A generated number has six digits, so Player1 is free.
    is_like(DELETED, name) || (digits == 6 && GENERATED.iter().any(|ours| is_like(ours, word)))
}

#[cfg(test)]
mod tests {
    use turnhall_runtime::Reason;

    use super::*;

    fn clash(first: &str, second: &str) -> bool {
        let [first, second] = [first, second].map(|text| Name::parse(text).unwrap().0);
        reading(&first) == reading(&second) || look(&first) == look(&second)
    }

    #[test]
    fn names_that_read_or_look_alike_clash() {
        for (first, second) in [
            ("ada", "ADA"),
            ("Straße", "STRASSE"),
            ("Σίσυφος", "ΣΊΣΥΦΟΣ"),
            ("Zoë", "Zoe\u{308}"),
            ("ａｄａ", "ada"),
            ("𝐚𝐝𝐚", "ada"),
            ("аdа", "ada"),
            ("АDАМ", "adam"),
            ("ВOB", "bob"),
            ("Ian", "lan"),
            ("b0b", "BOB"),
            ("corn", "com"),
            ("a\u{200D}da", "ada"),
            ("ada\u{FE0F}\u{3164}", "ada"),
            ("a da", "ada"),
        ] {
            assert!(clash(first, second), "{first} and {second}");
        }
    }

    #[test]
    fn different_names_do_not() {
        for (first, second) in
            [("ada", "adam"), ("Zoë", "Zoe"), ("李明", "李朋"), ("علی", "عمر"), ("Player1", "Player2")]
        {
            assert!(!clash(first, second), "{first} and {second}");
        }
    }

    #[test]
    fn any_script_is_welcome_and_is_kept_tidy() {
        for name in
            ["Ada Lovelace", "李", "Владимир", "می\u{200C}خواهم", "श्रीनिवास", "น้ำ", "👩\u{200D}🚀", "O'Brien <b>"]
        {
            assert_eq!(Name::parse(&format!(" {}\u{3000}", name.replace(' ', "  "))).unwrap().as_str(), name);
        }
    }

    #[test]
    fn a_bad_name_is_refused_with_the_cause() {
        for (name, cause) in [
            ("", "1 to 32"),
            ("\u{3164}\u{200D}\u{2800}", "1 to 32"),
            (&"a".repeat(33), "1 to 32"),
            ("a\0b", "control characters, and this has U+0000"),
            ("a\nb", "control"),
            ("a\u{202E}b", "direction-changing characters, and this has U+202E"),
            ("a\u{2066}b", "direction-changing"),
            ("a\u{200B}b", "invisible"),
            ("a\u{E000}", "does not define"),
            ("x\u{300}\u{301}\u{302}\u{303}\u{304}", "marks"),
            ("ada＠home", "email"),
            ("guest 123456", "gives out"),
            ("deleted pIayer", "gives out"),
        ] {
            let refusal = tonic::Status::from(Name::parse(name).unwrap_err());
            assert!(
                Reason::of(&refusal) == Some(Reason::InvalidName) && refusal.message().contains(cause),
                "{name:?}: {refusal}"
            );
        }
    }
}
