//! Rules about the workspace itself.

use std::process::Command;

use serde_json::Value;

#[test]
fn only_the_composing_crate_depends_on_a_service() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let metadata: Value = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let folder = format!("{}/services/", metadata["workspace_root"].as_str().unwrap());
    let in_services = packages.iter().filter(|package| package["manifest_path"].as_str().unwrap().starts_with(&folder));
    let services: Vec<_> = in_services.map(|package| &package["name"]).collect();
    assert!(services.contains(&&"turnhall-gateway".into()), "{services:?}");

    // Every crate is checked, so that no service reaches another by way of a shared one.
    for package in packages.iter().filter(|package| package["name"] != "turnhall") {
        for dependency in package["dependencies"].as_array().unwrap() {
            let (user, used) = (&package["name"], &dependency["name"]);
            let builds_a_server = used == "turnhall" && (user == "turnhall-tests" || user == "connect-four");
            let allowed = builds_a_server || user == "turnhall-fuzz" || user == "turnhall-speed";
            assert!(allowed || !services.contains(&used), "{user} depends on {used}");
        }
    }
}
