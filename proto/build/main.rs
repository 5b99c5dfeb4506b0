//! Compiles the contracts with protox, so that no `protoc` is needed.

mod json;
mod servers;

use std::{env, error::Error, fs, path::PathBuf};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    println!("cargo::rerun-if-changed=turnhall");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);

    let public = compile(&["turnhall/v1"])?;
    fs::write(out_dir.join("public_descriptors.bin"), public.encode_file_descriptor_set())?;

    let all = compile(&["turnhall/v1", "turnhall/internal/v1"])?;
    let pool = all.descriptor_pool();
    fs::write(out_dir.join("methods.rs"), servers::methods(&pool)?)?;
    for package in ["turnhall.v1", "turnhall.internal.v1"] {
        fs::write(out_dir.join(format!("{package}.servers.rs")), servers::modules(&pool, package))?;
    }
    // The SDK exports the messages' module, but promises nothing of the clients and servers in it.
    let generator = tonic_prost_build::configure().build_server(false).client_mod_attribute(".", "#[doc(hidden)]");
    let (generator, support) = json::derive_for_replies(generator, &pool)?;
    fs::write(out_dir.join("json.rs"), support)?;
    generator.codec_path("crate::codec::SmallBuffers").compile_fds(all.file_descriptor_set())?;
    Ok(())
}

fn compile(folders: &[&str]) -> Outcome<protox::Compiler> {
    let mut files = Vec::new();
    for folder in folders {
        for entry in fs::read_dir(folder)? {
            files.push(entry?.path());
        }
    }
    files.sort();
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_imports(true).include_source_info(true).open_files(files)?;
    Ok(compiler)
}

/// The Rust path of a message or an enum that is not nested in another.
fn rust_path(full_name: &str) -> String {
    full_name.replacen("turnhall", "crate", 1).replace('.', "::")
}
