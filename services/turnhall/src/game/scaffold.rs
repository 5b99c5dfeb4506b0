//! `turnhall game new`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use turnhall_domain::registry::Registry;

use crate::StartError;
use crate::output::{failure, print};

const FILES: [(&str, &str); 2] =
    [("rules.js", include_str!("template/rules.js")), ("board.html", include_str!("template/board.html"))];

pub fn create(name: &str, registry: &Registry) -> Result<(), StartError> {
    registry.check_script_name(name).map_err(failure)?;
    // The name is ASCII, and not empty.
    let title = name[..1].to_uppercase() + &name[1..].replace('-', " ");
    let (folder, cannot) = (Path::new(name), |error| failure(format!("cannot make the folder {name}: {error}")));
    match fs::create_dir(folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(cannot(error)),
        _ if folder.read_dir().map_err(cannot)?.next().is_some() => {
            return Err(failure(format!("the folder {name} is not empty; choose another name")));
        }
        _ => {}
    }
    for (file, template) in FILES {
        fs::write(folder.join(file), template.replace("my-game", name).replace("My game", &title)).map_err(cannot)?;
    }
    print(&format!("Made {name}/rules.js and {name}/board.html. To play the game: turnhall game dev {name}"))
}
