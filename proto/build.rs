//! Compiles the contracts with protox, so that no `protoc` is needed.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=turnhall");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);

    let public = compile(&["turnhall/v1"])?;
    fs::write(out_dir.join("public_descriptors.bin"), public.encode_file_descriptor_set())?;

    let all = compile(&["turnhall/v1", "turnhall/internal/v1"])?;
    fs::write(out_dir.join("methods.rs"), format!("&{:?}", methods(&all)))?;
    // The SDK exports the messages' module, but promises nothing of the clients and servers in it.
    let hidden = "#[doc(hidden)]";
    let generator = tonic_prost_build::configure().client_mod_attribute(".", hidden).server_mod_attribute(".", hidden);
    generator.codec_path("crate::codec::SmallBuffers").compile_fds(all.file_descriptor_set())?;
    Ok(())
}

fn methods(contracts: &protox::Compiler) -> Vec<String> {
    let mut names = Vec::new();
    for service in contracts.descriptor_pool().services() {
        names.extend(service.methods().map(|method| format!("{}/{}", service.full_name(), method.name())));
    }
    names.sort();
    names
}

fn compile(folders: &[&str]) -> Result<protox::Compiler, Box<dyn Error>> {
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
