//! What a run depends on besides its seed and its input: the language, stored values and saves.

use std::path::Path;

use super::Failure;
use super::results::cannot_write;
use crate::host::paths::folder_of;
use crate::input::replay::{PlayerData, Recorder};
use crate::media::translations::Translations;
use crate::options::GameOptions;
use crate::save::slots::Slots;
use crate::save::storage::Storage;
use crate::world::World;

/// Gives a world its language and its data. If a recording brings data along, the player's own is
/// neither read nor written.
pub fn take_player_data(
    world: &mut World,
    recorded: Option<PlayerData>,
    options: &GameOptions,
) -> Result<(), Failure> {
    let mut wanted = options.language.clone();
    if let Some(PlayerData { language, stored, saves }) = recorded {
        world.session.storage = Storage::holding(world.session.host, stored);
        world.session.slots = Slots::holding(world.session.host.files(), saves);
        wanted.get_or_insert(language);
    }
    sweep_leftovers(world, options);
    let language = wanted.unwrap_or_default();
    let missing = || Failure::Usage(format!("this game has no translation called `{language}`"));
    world.assets.translations =
        Translations::new(&world.manifest.catalogues, &language).ok_or_else(missing)?;
    Ok(())
}

/// A run that only reads its data clears up after a killed one too.
fn sweep_leftovers(world: &World, options: &GameOptions) {
    world.session.storage.sweep();
    world.session.slots.sweep();
    options.restore.iter().for_each(|path| world.session.host.files().sweep(folder_of(path)));
}

/// After a reload has given the game another name, its data goes where the next run will look for it.
pub fn follow_new_name(world: &mut World, folder: Option<&Path>) {
    if let Some(folder) = folder {
        world.session.storage =
            Storage::new(world.session.host, Some(folder.into()), &world.manifest.game_name);
        world.session.slots =
            Slots::new(world.session.host.files(), Some(folder), &world.manifest.game_name);
    }
}

pub fn start_recording(
    path: &Path,
    world: &mut World,
    options: &GameOptions,
) -> Result<Recorder, Failure> {
    let host = world.session.host;
    if options.input.as_deref().is_some_and(|input| host.files().is_same(input, path)) {
        return Err(Failure::Usage("--record would overwrite the file of --input".into()));
    }
    if let Err(fault) = world.session.storage.open() {
        // The program would have been told of it, and now will not be.
        Failure::System(fault.cause("")).report_to(host);
    }
    let language = world.assets.translations.language.into();
    let data = PlayerData {
        language,
        stored: world.session.storage.values(),
        saves: world.session.slots.all(),
    };
    let date = world.manifest.reads_date.then_some(world.session.date);
    Recorder::create(host.files(), path, world.story.seed, date, &data)
        .map_err(|error| cannot_write(path, error))
}
