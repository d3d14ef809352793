//! The one table of functions that the runtime offers to a program's code.
//!
//! An entry is all that a new builtin needs. From it come a [`Builtin`] for the IR, its types for
//! the compiler, a C function for native code, and a way for the interpreter to call that function.
//! The standard library calls one as `@name(...)`.

#[macro_use]
mod define;

use std::io::Write;

use libm::{acos, asin, atan, tan};

use crate::attribute::{Attribute, Shape};
use crate::collision::{Boxes, Reach};
use crate::fault::Fault;
use crate::input::Key;
use crate::lists;
use crate::manifest::{Resource, SiteId};
use crate::memory::TableId;
use crate::number::{self, degrees, radians};
use crate::save::Request;
use crate::sound::Tone;
use crate::stage::Area;
use crate::text::Text;
use crate::tile_map::TileMap;
use crate::translations::Translations;
use crate::trigonometry::sine_and_cosine;
use crate::value::{Type, Value};
use crate::world::{Ending, World};
use define::{Argument, Outcome};
pub use define::{Effect, Signature};

builtins! {
    pure {
        /// The sine of an angle in degrees.
        Sin "sin" (angle: f64) -> f64 { sine_and_cosine(angle).0 }
        /// The cosine of an angle in degrees.
        Cos "cos" (angle: f64) -> f64 { sine_and_cosine(angle).1 }
        /// The tangent of an angle in degrees.
        Tan "tan" (angle: f64) -> f64 { tan(radians(angle)) }
        /// The angle, in degrees, that has this sine.
        Asin "asin" (sine: f64) -> f64 { degrees(asin(sine)) }
        /// The angle, in degrees, that has this cosine.
        Acos "acos" (cosine: f64) -> f64 { degrees(acos(cosine)) }
        /// The angle, in degrees, that has this tangent.
        Atan "atan" (tangent: f64) -> f64 { degrees(atan(tangent)) }
        /// The angle, in degrees, of a direction.
        Atan2 "atan2" (y: f64, x: f64) -> f64 { degrees(libm::atan2(y, x)) }
        /// A number to a power.
        Pow "pow" (base: f64, exponent: f64) -> f64 { libm::pow(base, exponent) }
        /// What `%` would give if it took doubles.
        Remainder "remainder" (value: f64, divisor: f64) -> f64 { libm::fmod(value, divisor) }
        /// The natural logarithm.
        Log "log" (value: f64) -> f64 { libm::log(value) }

        /// -1, 0 or 1, as the left string comes before, with or after the right one, byte by byte.
        CompareText "compare_text" (left: Text, right: Text) -> i32 { left.compare(right) as i32 }
        /// How many characters a string has.
        TextLength "text_length" (text: Text) -> i32 { text.character_count() as i32 }
        /// The characters from `start` up to `end`, as far as there are any.
        Slice "slice" (text: Text, start: i32, end: i32) -> Text { text.slice(start, end) }
        /// The position of the first `part` from `start` on, or -1.
        Find "find" (text: Text, part: Text, start: i32) -> i32 {
            text.find_from(part, start).map_or(-1, |position| position as i32)
        }
        /// The code point at a position, or -1.
        CodeAt "code_at" (text: Text, position: i32) -> i32 {
            text.character_at(position).map_or(-1, |character| character as i32)
        }
        /// The character with a code point, or the empty string.
        FromCode "from_code" (code: i32) -> Text { String::from_iter(char::from_u32(code as u32)).into() }
        /// In capitals or in small letters, by Unicode's rules.
        ChangeCase "change_case" (text: Text, to_upper: bool) -> Text { text.with_case(to_upper) }
        /// The number that a string spells, or NaN.
        ParseNumber "parse_number" (text: Text) -> f64 { number::parse(text) }
        /// As a template writes a double.
        InFull "in_full" (value: f64) -> Text {
            let mut text = String::new();
            number::write_in_full(value, &mut text);
            text.into()
        }
        /// With so many digits after the point, or for -1 with as many as it takes to read it back.
        FormatNumber "format_number" (value: f64, places: i32) -> Text { number::with_places(value, places).into() }
    }

    with_world(world) {
        /// A random int from 0 up to, but not including, the range.
        RandomInt "random_int" (range: i32, site: SiteId) -> i32 {
            world.random(range, || Value::Int(range), site)
        }
        /// The same for a double, which is rounded down first.
        RandomDouble "random_double" (range: f64, site: SiteId) -> i32 {
            world.random(range as i32, || Value::Double(range), site)
        }
        /// Writes a line to standard output.
        Print "print" (text: Text, line: i32) -> () { world.console.print(line, text) }
        /// Ends the game, once the running blocks have been abandoned.
        Exit "exit" (status: i32, line: i32) -> () { world.set_ending(Some(Ending::Exit { status, line })); }

        /// The length of a dimension whose size the compiler did not know, inside `outer` rows.
        ArrayLength "array_length" (size: i32, outer: i32, holds_objects: bool, site: SiteId) -> i32 {
            let length = world.check_array_size(size, outer, holds_objects).map(|()| size);
            world.or_report(length, site).max(1)
        }
        /// The position of an object's shape in `Shape::ALL`.
        ShapeOf "shape_of" (object: usize) -> i32 { world.objects.shapes[object] as i32 }
        /// Follows a write to `drawing_order`.
        Reorder "reorder" (object: usize) -> () {
            world.order.reorder(object, world.memory.table(Attribute::DrawingOrder))
        }
        /// Follows a write to `animation_block`.
        Reschedule "reschedule" (object: usize) -> () { world.reschedule(object) }
        /// Follows a write to an attribute that measuring reads or sets.
        Remeasure "remeasure" (object: usize) -> () { world.remeasure(object) }

        /// The first object from `start` up to `end` that collides with the subject, or else `end`.
        /// One that has been destroyed counts as a hit, if the loop has to report it.
        FirstHit "first_hit" (reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32 {
            let boxes = Boxes::new(&world.memory, reach);
            let hit = boxes.first_hit(world.simd_level, subject, start..end).unwrap_or(end);
            world.destroyed_among(start..hit, minds_destroyed).next().unwrap_or(hit) as i32
        }
        /// The last such object, or else the one before `start`.
        LastHit "last_hit" (reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32 {
            let boxes = Boxes::new(&world.memory, reach);
            let hit = boxes.last_hit(world.simd_level, subject, start..end).unwrap_or(start - 1);
            world.destroyed_among(hit + 1..end, minds_destroyed).next_back().unwrap_or(hit) as i32
        }
        /// Reports an index outside its array, and leaves the one to use in the arena.
        BadIndex "bad_index" (index: i32, length: i32, spare: i32, site: SiteId) -> () {
            world.replace_bad_index(index, length, spare, site);
        }
        /// Leaves the index of a spare element there.
        SpareIndex "spare_index" (spare: i32) -> () { world.spare_index(spare); }
        /// Reports the use of a declared object that has been destroyed.
        Destroyed "destroyed" (object: usize, site: SiteId) -> () { world.check_alive(object, site); }
        /// Whether the game is being started only to find its constant initial values.
        IsFindingConstants "is_finding_constants" () -> i32 { world.is_finding_constants.into() }
        /// Reports a change to a list at an index that it does not have.
        BadPosition "bad_position" (index: i32, length: i32, site: SiteId) -> () {
            world.report(site, Fault::BadPosition { index, length })
        }
        /// Reports `/` by zero.
        DivisionByZero "division_by_zero" (site: SiteId) -> () { world.report(site, Fault::DivisionByZero) }
        /// Reports `%` by zero.
        RemainderByZero "remainder_by_zero" (site: SiteId) -> () { world.report(site, Fault::RemainderByZero) }
        /// Reports the use of a reference to no object.
        NoObject "no_object" (site: SiteId) -> () { world.report_none(site) }
        /// Reports a runaway recursion, and ends the game.
        TooDeep "too_deep" (site: SiteId) -> () { world.fail(site, Fault::TooDeep) }
        /// Reports an `assert` that does not hold, and ends the game.
        FailAssertion "fail_assertion" (words: Text, site: SiteId) -> () { world.fail(site, Fault::Assertion(words.to_string())) }
        /// Notes that a test has got as far as one.
        ReachAssertion "reach_assertion" (site: SiteId) -> () { world.unreached_assertions.retain(|own| *own != site) }
        /// Reports that a library function was given no object.
        NoArgument "no_argument" (site: SiteId) -> () { world.report(site, Fault::NoArgument) }
        /// Reports that a polygon lacks its last coordinate.
        OddCoordinates "odd_coordinates" (count: i32, site: SiteId) -> () { world.report(site, Fault::OddCoordinates(count)) }
        /// Reports that an int is not a sprite.
        NoSprite "no_sprite" (handle: i32, site: SiteId) -> () { world.report(site, Fault::BadHandle { handle, kind: "a sprite" }) }
        /// Reports a call of a method that the object does not have.
        NoMethod "no_method" (object: usize, site: SiteId) -> () {
            world.report(site, Fault::NoMethod(world.name_of(object)))
        }

        /// The first object from `start` up its chain that has this declaration.
        Holder "holder" (start: usize, declaration: i32) -> i32 {
            world.chain(start).find(|link| world.declaration_of(*link) == declaration as u32).unwrap_or(0) as i32
        }
        /// Whether an object is global or in the current scene.
        IsInPlay "is_in_play" (object: usize) -> i32 { world.is_in_play(object).into() }
        /// By number: the current scene, the one before it, how many entries there have been, and
        /// whether the scene of the last save that was restored is gone.
        Scene "scene" (which: usize) -> i32 {
            let scenes = &world.scenes;
            [scenes.value_of(scenes.current), scenes.value_of(scenes.previous), scenes.entries as i32, scenes.was_lost.into()][which]
        }
        /// Makes the next frame that is pushed the first of a new script, and returns whether it could.
        StartScript "start_script" (site: SiteId) -> i32 { world.start_script(site).into() }
        /// The handle of the script that was started last.
        NewestScript "newest_script" () -> i32 { world.scripts.newest_handle() }
        /// That of the one that is running.
        OwnScript "own_script" () -> i32 { world.scripts.own_handle() }
        /// Starts or stops running the ticks at once, unseen and unheard.
        SetSkipping "set_skipping" (is_wanted: bool) -> () {
            match (std::mem::replace(&mut world.is_skipping, is_wanted), is_wanted) {
                (false, true) => world.sound.mute(),
                (true, false) => world.sound.unmute(world.manifest),
                _ => {}
            }
        }
        /// Whether the script with this handle has not ended.
        IsRunning "is_running" (handle: i32) -> i32 { world.scripts.is_running(handle).into() }
        /// Prints a spoken line, if the game was asked to.
        Transcribe "transcribe" (line: Text) -> () {
            if world.has_transcript {
                world.console.write(|output| writeln!(output, "{}", &**line))
            }
        }
        /// How many loops a sprite has, or 0 if it is not one.
        LoopCount "loop_count" (sprite: i32) -> i32 { world.sheets.get(sprite).map_or(0, |sheet| sheet.loops.len() as i32) }
        /// How many cels one of its loops has.
        CelCount "cel_count" (sprite: i32, loop_number: i32) -> i32 {
            world.sheets.get(sprite).map_or(0, |sheet| sheet.loop_at(loop_number).cels.len() as i32)
        }
        /// The number of the loop with a name, in any letter case, or -1.
        LoopNamed "loop_named" (sprite: i32, name: Text) -> i32 {
            let mut loops = world.sheets.get(sprite).into_iter().flat_map(|sheet| &sheet.loops);
            loops.position(|own| own.name.eq_ignore_ascii_case(name)).map_or(-1, |number| number as i32)
        }
        /// By number: a cel's width, height, anchor across and down, and milliseconds.
        CelSize "cel_size" (sprite: i32, loop_number: i32, cel: i32, which: usize) -> i32 {
            let cel = world.sheets.get(sprite).map(|sheet| sheet.cel(loop_number, cel));
            cel.map_or(0, |cel| [cel.width, cel.height, cel.anchor.0, cel.anchor.1, cel.milliseconds][which])
        }


        /// Has the cast drawn in the place of this object.
        HostCast "host_cast" (object: usize) -> () { world.stage.host = object }
        /// Replaces the picture by a backdrop, a priority image and a control image.
        SetPicture "set_picture" (backdrop: i32, priorities: i32, controls: i32, site: SiteId) -> () {
            let set = world.set_picture([backdrop, priorities, controls]);
            world.or_report(set, site)
        }
        /// Erases the running views.
        BeginFrame "begin_frame" () -> () { world.stage.begin_frame() }
        /// Puts what this frame has added to the picture in order.
        EndFrame "end_frame" () -> () { world.stage.end_frame() }
        /// Shows a cel at an object's position: for this frame, until it is erased, or for good.
        Show "show" (object: usize, layer: i32, sprite: i32, loop_number: i32, cel: i32, priority: i32, z: i32, joined: i32) -> () {
            world.show(object, layer, [sprite, loop_number, cel], priority, [z, joined])
        }
        /// Erases a stopped view.
        Erase "erase" (object: usize) -> () { world.stage.erase(object) }
        /// Says where an object stops the actors that mind these bits.
        Occupy "occupy" (object: usize, left: i32, top: i32, right: i32, bottom: i32, bits: i32) -> () {
            world.occupy(object, Area { left, top, right, bottom }, bits)
        }
        /// Whether anything else has one of these bits there.
        IsBlocked "is_blocked" (object: usize, left: i32, top: i32, right: i32, bottom: i32, mask: i32) -> i32 {
            world.is_blocked(object, Area { left, top, right, bottom }, mask).into()
        }
        /// Whether any key or button has gone down since the last tick.
        AnyPressed "any_pressed" () -> i32 { Key::all().any(|key| world.controls.key(key.code()).was_pressed).into() }

        /// How many ticks have begun.
        Ticks "ticks" () -> i32 { world.ticks as i32 }
        /// By number: the window's width and height, whether y counts down, and a tick's microseconds.
        WindowSetting "window_setting" (which: usize) -> i32 {
            world.setting(|settings| {
                let microseconds = settings.tick_interval.as_micros() as u32;
                [settings.width, settings.height, settings.is_y_down.into(), microseconds][which] as i32
            })
        }
        /// Puts this point of the game's world at the window's origin.
        SetCamera "set_camera" (x: i32, y: i32) -> () { world.camera = (x, y) }
        /// Asks for the whole screen, or for a window.
        SetFullscreen "set_fullscreen" (is_wanted: bool) -> () { world.is_fullscreen = is_wanted }
        /// Which was asked for last.
        IsFullscreen "is_fullscreen" () -> i32 { world.is_fullscreen.into() }
        /// Hides the system's pointer while it is over the window, or shows it.
        HidePointer "hide_pointer" (is_hidden: bool) -> () { world.is_pointer_hidden = is_hidden }

        /// The sum of 1 if the key is down, 2 if it went down since the last tick, and 4 if it went up.
        KeyState "key_state" (key: usize) -> i32 {
            let state = world.controls.key(key);
            i32::from(state.is_down) + 2 * i32::from(state.was_pressed) + 4 * i32::from(state.was_released)
        }
        /// The text of this event, or else of all since the last tick.
        Typed "typed" () -> Text { world.controls.gathered().text.as_str().into() }
        /// The same for the notches of the wheel.
        Wheel "wheel" () -> i32 { world.controls.gathered().wheel }
        /// How far a gamepad's axis is pushed.
        Axis "axis" (axis: usize) -> f64 { world.controls.axes.get(axis).copied().unwrap_or(0.0) }

        /// Starts a sound resource, and returns the number of its voice.
        Play "play" (handle: i32, is_looped: bool, volume: f64, pan: f64, site: SiteId) -> i32 {
            match world.manifest.resource(handle) {
                Some(Resource::Sound(file)) => world.sound.play(handle, file, is_looped, volume, pan),
                _ => world.or_report(Err(Fault::BadHandle { handle, kind: "a sound" }), site),
            }
        }
        /// Starts a tone that slides from one pitch to another.
        PlayTone "play_tone" (wave: i32, start_hertz: f64, end_hertz: f64, seconds: f64, volume: f64) -> i32 {
            world.sound.play_tone(Tone::new(wave, start_hertz, end_hertz, seconds), volume)
        }
        /// Changes a voice that is playing.
        AdjustVoice "adjust_voice" (voice: i32, volume: f64, pan: f64) -> () { world.sound.adjust(voice, volume, pan) }
        /// Stops a voice, or all of them for -1.
        StopVoice "stop_voice" (voice: i32) -> () { world.sound.stop((voice != -1).then_some(voice)) }
        /// Scales the whole mix.
        SetVolume "set_volume" (volume: f64) -> () { world.sound.set_volume(volume) }

        /// Whether a value is stored under the name. It must be asked before `stored` or `store`.
        IsStored "is_stored" (name: Text, site: SiteId) -> i32 {
            let opened = world.storage.open();
            world.or_report(opened, site);
            world.storage.get(name).is_some().into()
        }
        /// The value that is stored under the name.
        Stored "stored" (name: Text) -> Text { world.storage.get(name).unwrap_or_default().into() }
        /// Stores a value, or else forgets the name.
        Store "store" (name: Text, value: Text, is_kept: bool, site: SiteId) -> () {
            let stored = world.storage.set(name, is_kept.then_some(&**value), site);
            world.or_report(stored, site)
        }

        /// Asks for the game to be saved.
        Save "save" (slot: Text, note: Text, site: SiteId) -> () {
            world.saves.ask(Request::Save { slot: slot.to_string(), note: note.to_string() }, site)
        }
        /// Asks for a saved game to take the place of this one.
        Restore "restore" (slot: Text, site: SiteId) -> () { world.saves.ask(Request::Restore { slot: slot.to_string() }, site) }
        /// Whether a slot has a whole save of this game.
        HasSave "has_save" (slot: Text) -> i32 { world.note_in(slot).is_some().into() }
        /// The note that it was saved with.
        SaveNote "save_note" (slot: Text) -> Text { world.note_in(slot).unwrap_or_default().into() }
        /// Why the last request failed.
        SaveError "save_error" () -> Text { world.saves.error.as_str().into() }
        /// How many scripts could not go on at the last restore.
        LostScripts "lost_scripts" () -> i32 { world.saves.lost_scripts as i32 }
        /// Whether it went back to before they began.
        WentBack "went_back" () -> i32 { world.saves.went_back.into() }

        /// Whether the program has a text as a literal. One that it had before an update may have been reworded.
        IsWritten "is_written" (text: Text) -> i32 {
            world.manifest.keys.texts.binary_search(&crc32fast::hash(text.as_bytes())).is_ok().into()
        }
        /// A text in the player's language.
        Translate "translate" (text: Text) -> Text { world.translations.translate(text).map_or_else(|| text.clone(), Text::from) }
        /// The name of a translation by its position, or of the one in use for -1.
        Language "language" (position: i32) -> Text {
            let catalogue = world.manifest.catalogues.get(position as usize);
            if position < 0 { world.translations.language } else { catalogue.map_or("", |own| &own.language) }.into()
        }
        /// Changes it, and returns whether there is one of that name.
        SetLanguage "set_language" (name: Text) -> i32 {
            Translations::new(&world.manifest.catalogues, name).map(|chosen| world.translations = chosen).is_some().into()
        }

        /// By number: a map's columns, rows, tile width and height at this scale, layers and markers.
        MapSize "map_size" (map: i32, which: usize, scale: f64, site: SiteId) -> i32 {
            ask_map(world, map, site, |map| {
                let (width, height) = map.tile_size(scale);
                [map.columns, map.rows, width, height, map.layers.len() as i32, map.markers.len() as i32][which]
            })
        }
        /// The name of a layer.
        LayerName "layer_name" (map: i32, layer: usize, site: SiteId) -> Text {
            ask_map(world, map, site, |map| map.layers.get(layer).map_or("", |layer| &layer.name).into())
        }
        /// The number of the tile in a cell.
        MapTile "map_tile" (map: i32, layer: i32, column: i32, row: i32, site: SiteId) -> i32 {
            ask_map(world, map, site, |map| map.number(layer, column, row) as i32)
        }
        /// Puts a tile into a cell.
        SetMapTile "set_map_tile" (map: i32, layer: i32, column: i32, row: i32, tile: i32, site: SiteId) -> () {
            let set = world.maps.get_mut(map).map(|map| map.set_number(layer, column, row, tile));
            world.or_report(set, site)
        }
        /// The class of the tile with a number.
        TileClass "tile_class" (map: i32, tile: i32, site: SiteId) -> Text {
            ask_map(world, map, site, |map| map.tile(tile as u32).map_or("", |tile| &tile.class).into())
        }
        /// Whether any layer has a solid tile in a cell.
        IsSolid "is_solid" (map: i32, column: i32, row: i32, site: SiteId) -> i32 {
            ask_map(world, map, site, |map| map.is_solid(column, row).into())
        }
        /// By number: a marker's left, top, width and height.
        MarkerArea "marker_area" (map: i32, marker: usize, which: usize, site: SiteId) -> f64 {
            ask_map(world, map, site, |map| map.markers.get(marker).map_or(0.0, |marker| marker.area[which]))
        }
        /// A marker's property.
        MarkerProperty "marker_property" (map: i32, marker: usize, name: Text, site: SiteId) -> Text {
            ask_map(world, map, site, |map| {
                let value = map.markers.get(marker).and_then(|marker| marker.properties.get(&**name));
                value.map_or("", String::as_str).into()
            })
        }
    }

    changing_memory(world) {
        /// Makes default objects at `first`, or at new places if that is 0, and returns the first.
        CreateObjects "create_objects" (shape: Shape, first: usize, count: usize) -> i32 {
            world.create_objects(shape, first, count, true) as i32
        }
        /// The same for the object that a forward's parameter names.
        CreatePlaceholder "create_placeholder" (shape: Shape, first: usize, count: usize) -> i32 {
            world.create_objects(shape, first, count, false) as i32
        }
        /// Makes the `object`s that are not arrays. They are not in play until they are enrolled.
        CreateNamedObjects "create_named_objects" (count: usize) -> () { world.create_named_objects(count) }
        /// Gives an array of `object`s its declaration.
        Declare "declare" (first: usize, count: usize, declaration: i32) -> () {
            world.declare(first..first + count, declaration as u32)
        }
        /// Gives declared objects to a scene, or to the whole game for 0.
        Enrol "enrol" (first: usize, count: usize, scene: i32) -> () { world.enrol(first..first + count, world.scenes.numbered(scene).unwrap_or(0)) }
        /// Sets an object's class, and returns whether it could.
        Link "link" (heir: usize, class: usize, site: SiteId) -> i32 {
            let linked = world.link(heir, class).map(|()| 1);
            world.or_report(linked, site)
        }
        /// Changes the scene, and returns whether it could.
        Enter "enter" (scene: i32, site: SiteId) -> i32 {
            let entered = world.enter(scene).map(|()| 1);
            world.or_report(entered, site)
        }
        /// Starts the handler for one object's use on another, and returns whether there is one.
        Trigger "trigger" (verb: usize, target: usize, site: SiteId) -> i32 { world.trigger(verb, target, site).into() }
        /// The same for a notification, with the handlers of a scene.
        Notify "notify" (notification: i32, target: usize, scene: i32, site: SiteId) -> i32 {
            world.notify(notification, target, world.scenes.numbered(scene).unwrap_or(0), site).into()
        }
        /// Makes a frame for a function that waits, and returns it.
        PushFrame "push_frame" (plan: usize) -> i32 { world.push_frame(plan) as i32 }
        /// Says for how many ticks the running script is about to sleep.
        Sleep "sleep" (ticks: i32) -> () { world.scripts.sleep(ticks) }
        /// Ends the script with a handle.
        StopScript "stop_script" (handle: i32) -> () { world.stop_script(handle) }
        /// Fills a list with the objects in play that inherit from a class.
        ListHeirs "list_heirs" (list: TableId, class: usize) -> () { world.list_heirs(list, class) }
        /// Fills a list with the `object`s that a scene declares.
        ListResidents "list_residents" (list: TableId, scene: i32) -> () { world.list_residents(list, scene) }
        /// Fills a list with the `object`s in play, in the order that they are drawn.
        ListInPlay "list_in_play" (list: TableId) -> () { world.list_objects_in_play(list) }
        /// Makes a default object, and returns it.
        Spawn "spawn" (shape: Shape, site: SiteId) -> i32 {
            let object = world.spawn(shape);
            world.or_report(object, site) as i32
        }
        /// Destroys an object, unless it is object 0.
        Destroy "destroy" (object: usize) -> () { world.destroy(object) }
        /// Measures one object now.
        Measure "measure" (object: usize) -> () { world.measure_object(object) }

        /// Gives an empty table its elements.
        Allocate "allocate" (table: TableId, length: usize, is_fixed: bool) -> () {
            world.memory.allocate(table, length, is_fixed)
        }
        /// Frees a local's table, if it has one, and returns 0.
        FreeTable "free_table" (table: TableId) -> i32 { world.memory.free_table(table); 0 }
        /// The same, but returns a new, empty table.
        RenewTable "renew_table" (table: TableId, ty: Type) -> i32 {
            world.memory.free_table(table);
            world.memory.add_table(ty).0 as i32
        }
        /// Fills an empty table with another's elements.
        CopyTable "copy_table" (target: TableId, source: TableId) -> () { world.memory.copy(target, source) }
        /// Fills an empty table with references to declared objects.
        ListObjects "list_objects" (table: TableId, first: usize, count: usize) -> () {
            world.list_objects(table, first..first + count, true)
        }
        /// Raises the capacity of a full list.
        Grow "grow" (list: TableId, site: SiteId) -> () {
            let grown = lists::grow(&mut world.memory, list);
            world.or_report(grown, site)
        }
        /// Opens a gap in a list, and returns whether it could.
        Insert "insert" (list: TableId, index: i32, site: SiteId) -> i32 {
            let inserted = lists::insert(&mut world.memory, list, index).map(|()| 1);
            world.or_report(inserted, site)
        }
        /// Takes an element out of a list.
        Remove "remove" (list: TableId, index: i32, site: SiteId) -> () {
            let removed = lists::remove(&mut world.memory, list, index);
            world.or_report(removed, site)
        }
        /// Empties a list.
        Clear "clear" (list: TableId, site: SiteId) -> () {
            let cleared = lists::clear(&mut world.memory, list);
            world.or_report(cleared, site)
        }
    }
}

impl Builtin {
    /// Whether code that calls it is seldom reached. Each of these takes the world and gives nothing.
    pub fn is_rare(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            BadIndex
                | SpareIndex
                | Destroyed
                | BadPosition
                | DivisionByZero
                | RemainderByZero
                | NoObject
                | NoMethod
                | TooDeep
                | Exit
                | Grow
        )
    }
}

fn ask_map<T: Default>(
    world: &mut World,
    handle: i32,
    site: SiteId,
    ask: impl FnOnce(&TileMap) -> T,
) -> T {
    let answer = world.maps.get(handle).map(ask);
    world.or_report(answer, site)
}
