//! What a run depends on besides its seed and its input: the language, stored values and saves.

use std::path::Path;

use super::Failure;
use super::results::cannot_write;
use crate::files;
use crate::options::GameOptions;
use crate::replay::{PlayerData, Recorder};
use crate::save::Slots;
use crate::storage::Storage;
use crate::translations::Translations;
use crate::world::World;

/// With a recording's, the real ones are neither read nor written.
pub fn take_player_data(
    world: &mut World,
    recorded: Option<PlayerData>,
    options: &GameOptions,
) -> Result<(), Failure> {
    let mut wanted = options.language.clone();
    if let Some(PlayerData { language, stored, saves }) = recorded {
        (world.storage, world.saves.slots) = (Storage::holding(stored), Slots::holding(saves));
        wanted.get_or_insert(language);
    }
    sweep_leftovers(world, options);
    let language = wanted.unwrap_or_default();
    let missing = || Failure::Usage(format!("this game has no translation called `{language}`"));
    world.translations =
        Translations::new(&world.manifest.catalogues, &language).ok_or_else(missing)?;
    Ok(())
}

/// A run that only reads its data clears up after a killed one too.
fn sweep_leftovers(world: &World, options: &GameOptions) {
    world.storage.sweep();
    world.saves.slots.sweep();
    options.restore.iter().for_each(|path| files::sweep(files::folder_of(path)));
}

/// After a reload has given the game another name, its data goes where the next run will look for it.
pub fn follow_new_name(world: &mut World, folder: Option<&Path>) {
    if let Some(folder) = folder {
        world.storage = Storage::new(Some(folder.into()), &world.manifest.game_name);
        world.saves.slots = Slots::new(Some(folder), &world.manifest.game_name);
    }
}

pub fn start_recording(
    path: &Path,
    world: &mut World,
    options: &GameOptions,
) -> Result<Recorder, Failure> {
    let real = |path: &Path| path.canonicalize().ok();
    if options.input.as_deref().is_some_and(|input| real(input) == real(path)) {
        return Err(Failure::Usage("--record would overwrite the file of --input".into()));
    }
    if let Err(fault) = world.storage.open() {
        // The program would have been told of it, and now will not be.
        Failure::System(fault.cause("")).report();
    }
    let language = world.translations.language.into();
    let data =
        PlayerData { language, stored: world.storage.values(), saves: world.saves.slots.all() };
    Recorder::create(path, world.seed, &data).map_err(|error| cannot_write(path, error))
}
