//! Lists what `clients/web/build` has put in `files`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=files");
    let mut rows = String::new();
    list("", &mut rows)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{rows}]"))?)
}

fn list(folder: &str, rows: &mut String) -> Result<(), Box<dyn Error>> {
    let mut entries = fs::read_dir(format!("files{folder}"))?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let file = format!("{folder}/{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list(&file, rows)?;
        } else if let Some(path) = file.strip_suffix(".gz") {
            writeln!(rows, r#"({path:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/files", {file:?}))),"#)?;
        }
    }
    Ok(())
}
