//! A script's files, as editors save them.

use std::fs;

use tempfile::TempDir;
use turnhall_script::Script;

const TEXT: &str = "// Würfel 🎲\nexport default {};\n";

fn read(bytes: &[u8]) -> Result<Script, String> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("rules.js"), bytes).unwrap();
    Script::read(folder.path()).map_err(|error| error.0)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn the_same_text_is_the_same_version_however_it_was_saved() {
    let (clean, marked) = (Script::new(TEXT, "").unwrap(), format!("\u{feff}{TEXT}"));
    for bytes in [
        TEXT.into(),
        TEXT.replace('\n', "\r\n").into(),
        TEXT.replace('\n', "\r").into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ] {
        assert_eq!(read(&bytes).unwrap().hash(), clean.hash(), "{bytes:?}");
    }
    assert_eq!(Script::new(&marked.replace('\n', "\r\n"), ""), Ok(clean.clone()));
    assert_ne!(Script::new(TEXT, "<p>").unwrap().hash(), clean.hash());
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    for (bytes, words) in [
        (b"//\n// W\xfcrfel".to_vec(), "rules.js:2: this is not UTF-8"),
        (utf16("export default {}", u16::to_le_bytes), "rules.js:1: this has a zero byte"),
        (vec![b' '; 2_000_001], "limit of 2 MB"),
        (vec![b' '; 9_000_000], "limit of 2 MB"),
    ] {
        let message = read(&bytes).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    assert!(Script::read(TempDir::new().unwrap().path()).unwrap_err().0.contains("has no rules.js"));
}

#[test]
fn a_folder_holds_lone_scripts_and_folders_of_them() {
    let folder = TempDir::new().unwrap();
    for name in ["b.js", "b.html", "._b.js", "notes.txt", "a/rules.js", "a/board.html", "c/rules.js", "lib/deck.js"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, name)).unwrap();
    }
    let found = Script::read_folder(folder.path()).unwrap();
    let found: Vec<_> = found.iter().map(|script| (&*script.source, &*script.board)).collect();
    assert_eq!(found, [("a/rules.js", "a/board.html"), ("b.js", "b.html"), ("c/rules.js", "")]);
}
