//! `gplc new`.

use std::fs;
use std::path::Path;

use gpl_runtime::game::Failure;

use super::arguments::Template;
use super::files;
use crate::tools::disk::identity;

macro_rules! template {
    ($folder:literal: $($file:literal)*) => {
        &[$(($file, include_bytes!(concat!("../../../templates/", $folder, "/", $file)))),*]
    };
}

/// What the scripts call the game, until it has a name.
const UNNAMED: &str = "Unnamed game";

fn contents(template: Template) -> &'static [(&'static str, &'static [u8])] {
    match template {
        Template::Arcade => template!("arcade": "main.gpl" "tests/catching.gpl"),
        Template::Platformer => template!("platformer": "main.gpl" "tests/jumping.gpl"),
        Template::Adventure => {
            template!("adventure": "main.gpl" "tests/story.gpl" "shore.image.png" "shed.image.png" "key.sprite.png"
            "osk.sprite.72x116.png" "osk_talking.sprite.72x116.png" "wren.sprite.52x92.png"
            "wren_talking.sprite.52x92.png" "wren_walking.sprite.52x92.png")
        }
    }
}

pub fn create(folder: &Path, template: Template) -> Result<u8, Failure> {
    let shown = folder.display();
    if let Some((file, _)) =
        contents(template).iter().find(|(file, _)| folder.join(file).symlink_metadata().is_ok())
    {
        return Err(Failure::Usage(format!("{} exists already", folder.join(file).display())));
    }
    let cannot_write = |error| Failure::System(format!("cannot write {shown}: {error}"));
    fs::create_dir_all(folder.join("tests")).map_err(cannot_write)?;
    let name = identity(folder).file_name().unwrap_or_default().display().to_string();
    let name = name.replace(|character: char| character == '"' || character.is_control(), " ");
    for (file, bytes) in contents(template) {
        let named = str::from_utf8(bytes).map(|text| text.replace(UNNAMED, &name).into_bytes());
        fs::write(folder.join(file), named.as_deref().unwrap_or(bytes)).map_err(cannot_write)?;
    }
    files::print(
        format!("Made {shown}. In that folder:\n  gplc run --watch main.gpl\n  gplc test\n")
            .as_bytes(),
    )
    .map(|()| 0)
}
