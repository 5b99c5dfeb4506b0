//! Builds the server with every defect in it, from a tree of links in which only the changed files are copies.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::defects::{DEFECTS, SWITCH};

const PROGRAM: &str = "broken-server";
/// Under a version of their own, these are built beside the real ones and not over them. The rest is reused as it is.
/// The page's crate is among them because its build depends on where the tree is.
const REBUILT: [&str; 4] = ["services/accounts", "services/game-engine", "services/turnhall", "clients/web/assets"];

/// New texts, by their paths from the root.
type Changes = BTreeMap<PathBuf, String>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// Panics if a replacement no longer fits the source.
pub fn changes() -> Changes {
    let read = |file: &str| fs::read_to_string(root().join(file)).unwrap();
    let mut changes = Changes::from([("Cargo.lock".into(), read("Cargo.lock"))]);
    let mut replace = |file: &str, old: &str, new: &str| {
        let text = changes.entry(file.into()).or_insert_with(|| read(file));
        assert_eq!(text.matches(old).count(), 1, "{file} should have {old:?} once; bring defects.rs up to date");
        *text = text.replace(old, &new.replace("OLD", old));
    };
    for defect in &DEFECTS {
        let is_on = format!("std::env::var({SWITCH:?}).is_ok_and(|name| name == {:?})", defect.name);
        for replacement in defect.replacements {
            assert!(REBUILT.iter().any(|folder| replacement.file.starts_with(folder)), "{}", replacement.file);
            replace(replacement.file, replacement.old, &replacement.new.replace("BROKEN", &is_on));
        }
    }
    let version = format!("\nversion = \"{}+broken\"", env!("CARGO_PKG_VERSION"));
    for folder in REBUILT {
        replace(&format!("{folder}/Cargo.toml"), "\nversion.workspace = true", &version);
    }
    // As an example it has the features that the tests were built with, and cannot replace the real program.
    let example = format!("[[example]]\nname = {PROGRAM:?}\npath = \"src/broken.rs\"\n\nOLD");
    replace("services/turnhall/Cargo.toml", "[dependencies]", &example);
    changes.insert("services/turnhall/src/broken.rs".into(), read("services/turnhall/src/main.rs"));
    changes
}

/// Returns the program, which is in `folder`.
pub fn broken_server(folder: &Path) -> PathBuf {
    let (tree, changes) = (folder.join("tree"), changes());
    link(Path::new(""), &tree, &changes);
    changes.iter().for_each(|(file, text)| fs::write(tree.join(file), text).unwrap());

    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--workspace", "--example", PROGRAM, "--target-dir"]).arg(target).current_dir(tree);
    // Build scripts watch these, and would run again for those that describe this test.
    for (name, _) in env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG") || name.starts_with("CARGO_MANIFEST"))
    {
        cargo.env_remove(name);
    }
    assert!(cargo.status().unwrap().success(), "the broken server does not build");
    let program = folder.join(PROGRAM);
    fs::copy(target.join("debug/examples").join(PROGRAM), &program).unwrap();
    program
}

/// Fills `copy` with links to all in a folder that is not changed, and has nothing changed in it.
fn link(folder: &Path, copy: &Path, changes: &Changes) {
    fs::create_dir(copy).unwrap();
    for name in fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().file_name()) {
        let path = folder.join(&name);
        match changes.keys().find(|changed| changed.starts_with(&path)) {
            None => symlink(root().join(path), copy.join(name)).unwrap(),
            Some(changed) if *changed != path => link(&path, &copy.join(name), changes),
            Some(_) => {}
        }
    }
}
