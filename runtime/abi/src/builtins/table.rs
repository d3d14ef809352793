//! The one table of builtins.

/// Calls a macro with the table of builtins.
///
/// A row has the name of the variant of [`Builtin`](super::Builtin), and then the name and the signature
/// of the function that implements it. That function borrows each `Text` that it is given, and takes the
/// world first unless it is pure. The groups are those of [`Effect`](super::Effect).
#[macro_export]
macro_rules! with_builtins {
    ($callback:ident) => {
        $callback! {
            Pure {
                /// The sine of an angle in degrees.
                Sin sin(angle: f64) -> f64;
                /// The cosine of an angle in degrees.
                Cos cos(angle: f64) -> f64;
                /// The tangent of an angle in degrees.
                Tan tan(angle: f64) -> f64;
                /// The angle, in degrees, that has this sine.
                Asin asin(sine: f64) -> f64;
                /// The angle, in degrees, that has this cosine.
                Acos acos(cosine: f64) -> f64;
                /// The angle, in degrees, that has this tangent.
                Atan atan(tangent: f64) -> f64;
                /// The angle, in degrees, of a direction.
                Atan2 atan2(y: f64, x: f64) -> f64;
                /// A number to a power.
                Pow pow(base: f64, exponent: f64) -> f64;
                /// What `%` would give if it took doubles.
                Remainder remainder(value: f64, divisor: f64) -> f64;
                /// The number e to a power.
                Exp exp(exponent: f64) -> f64;
                /// The natural logarithm.
                Log log(value: f64) -> f64;
                /// -1, 0 or 1, as the left string comes before, with or after the right one, byte by
                /// byte.
                CompareText compare_text(left: Text, right: Text) -> i32;
                /// Whether two strings are equal.
                IsSameText is_same_text(left: Text, right: Text) -> i32;
                /// A string's hash, for a dictionary.
                HashText hash_text(text: Text) -> i32;
                /// How many characters a string has.
                TextLength text_length(text: Text) -> i32;
                /// The characters from `start` up to `end`, as far as there are any.
                Slice slice(text: Text, start: i32, end: i32) -> Text;
                /// The position of the first `part` from `start` on, or -1.
                Find find(text: Text, part: Text, start: i32) -> i32;
                /// The code point at a position, or -1.
                CodeAt code_at(text: Text, position: i32) -> i32;
                /// The character at a position, or the empty string.
                CharAt char_at(text: Text, position: i32) -> Text;
                /// The character with a code point, or the empty string.
                FromCode from_code(code: i32) -> Text;
                /// A string in capitals or in small letters, by Unicode's rules.
                ChangeCase change_case(text: Text, to_upper: bool) -> Text;
                /// The number that a string spells, or NaN.
                ParseNumber parse_number(text: Text) -> f64;
                /// A double as a template writes it.
                InFull in_full(value: f64) -> Text;
                /// A double with so many digits after the point, or for -1 with as many as it takes to
                /// read it back.
                FormatNumber format_number(value: f64, places: i32) -> Text;
            }
            World {
                /// A random int from 0 up to, but not including, the range.
                RandomInt random_int(range: i32, site: SiteId) -> i32;
                /// Starts the random numbers afresh, on the sequence that belongs to a seed.
                SeedRandom seed_random(seed: i32) -> ();
                /// A random int below a range that is a double, which is rounded down first.
                RandomDouble random_double(range: f64, site: SiteId) -> i32;
                /// Writes a line to standard output.
                Print print(text: Text, line: i32) -> ();
                /// Ends the game, once the running blocks have been abandoned.
                Exit exit(status: i32, line: i32) -> ();
                /// The length of a dimension whose size the compiler did not know, inside `outer` rows.
                ArrayLength array_length(size: i32, outer: i32, holds_objects: bool, site: SiteId) -> i32;
                /// The position of an object's shape in `Shape::ALL`.
                ShapeOf shape_of(object: usize) -> i32;
                /// Moves an object to its place after a write to `drawing_order`.
                Reorder reorder(object: usize) -> ();
                /// Updates the tick's batches after a write to `animation_block`.
                Reschedule reschedule(object: usize) -> ();
                /// Lists an object for measuring after a write to an attribute that measuring reads or
                /// sets.
                Remeasure remeasure(object: usize) -> ();
                /// The first object from `start` up to `end` that collides with the subject, or else
                /// `end`. One that has been destroyed counts as a hit, if the loop has to report it.
                FirstHit first_hit(reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32;
                /// The last object from `start` up to `end` that collides with the subject, or else
                /// `start - 1`.
                LastHit last_hit(reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32;
                /// The same two for a list of references. They take and give positions in that, and may stop
                /// early at one that is no hit.
                FirstHitIn first_hit_in(list: TableId, reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32;
                LastHitIn last_hit_in(list: TableId, reach: Reach, subject: usize, start: usize, end: usize, minds_destroyed: bool) -> i32;
                /// Tells those two that the box of an object in a lineup has been written.
                NoteMove note_move(object: usize) -> ();
                /// The same for any number of objects.
                NoteMoves note_moves() -> ();
                /// Reports an index outside its array, and leaves the one to use in the arena.
                BadIndex bad_index(index: i32, length: i32, spare: i32, site: SiteId) -> ();
                /// Leaves the index of a spare element in the arena.
                SpareIndex spare_index(spare: i32) -> ();
                /// Reports the use of a declared object that has been destroyed.
                Destroyed destroyed(object: usize, site: SiteId) -> ();
                /// Whether the game is being started only to find its constant initial values.
                IsFindingConstants is_finding_constants() -> i32;
                /// Reports a change to a list at an index that it does not have.
                BadPosition bad_position(index: i32, length: i32, site: SiteId) -> ();
                /// Reports `/` by zero.
                DivisionByZero division_by_zero(site: SiteId) -> ();
                /// Reports `%` by zero.
                RemainderByZero remainder_by_zero(site: SiteId) -> ();
                /// Reports the use of a reference to no object.
                NoObject no_object(site: SiteId) -> ();
                /// Reports a runaway recursion, and ends the game.
                TooDeep too_deep(site: SiteId) -> ();
                /// Reports an `assert` that does not hold, and ends the game.
                FailAssertion fail_assertion(words: Text, site: SiteId) -> ();
                /// Notes that a test has reached an `assert`.
                ReachAssertion reach_assertion(site: SiteId) -> ();
                /// Reports that a library function was given no object.
                NoArgument no_argument(site: SiteId) -> ();
                /// Reports that a library function was given an empty list.
                EmptyList empty_list(site: SiteId) -> ();
                /// Reports a call of a function value that is `none`.
                NoFunction no_function(site: SiteId) -> ();
                /// Reports that a polygon lacks its last coordinate.
                OddCoordinates odd_coordinates(count: i32, site: SiteId) -> ();
                /// Reports an action that `bind` has never been given.
                UnboundAction unbound_action(name: Text, site: SiteId) -> ();
                /// Reports that an int is not a sprite.
                NoSprite no_sprite(handle: i32, site: SiteId) -> ();
                /// Reports that a sprite has no loop of a name.
                NoTag no_tag(tag: Text, site: SiteId) -> ();
                /// Reports a call of a method that the object does not have.
                NoMethod no_method(object: usize, site: SiteId) -> ();
                /// The first object from `start` up its chain that has this declaration.
                Holder holder(start: usize, declaration: i32) -> i32;
                /// Whether an object is global or in the current scene.
                IsInPlay is_in_play(object: usize) -> i32;
                /// The current scene, or 0 before one has been entered.
                CurrentScene current_scene() -> i32;
                /// The scene before the current one, or 0.
                PreviousScene previous_scene() -> i32;
                /// How many times a scene has been entered.
                SceneEntries scene_entries() -> i32;
                /// Whether the scene of the save that was restored last is no longer in the game.
                WasSceneLost was_scene_lost() -> i32;
                /// Makes the next frame that is pushed the first of a new script, and returns whether
                /// it could.
                StartScript start_script(site: SiteId) -> i32;
                /// The handle of the script that was started last.
                NewestScript newest_script() -> i32;
                /// The handle of the script that is running.
                OwnScript own_script() -> i32;
                /// Starts or stops running the ticks at once, unseen and unheard.
                SetSkipping set_skipping(is_wanted: bool) -> ();
                /// Whether the script with this handle has not ended.
                IsRunning is_running(handle: i32) -> i32;
                /// Pauses the game, or lets it go on.
                SetPaused set_paused(is_wanted: bool) -> ();
                /// Whether the game has been started by `gplc run`.
                IsAuthoring is_authoring() -> i32;
                /// The sound with which an object says a line in a language, or 0.
                VoiceOf voice_of(speaker: usize, is_player: bool, line: Text, language: Text) -> i32;
                /// Whether an area has a pixel. An area is a mask, a layer's name and a colour or -1, and mask 0 is the ground.
                AreaHas area_has(mask: i32, layer: Text, colour: i32, x: i32, y: i32, site: SiteId) -> i32;
                /// The left, top, right or bottom of the box around an area, for a side from 0 to 3.
                AreaEdge area_edge(mask: i32, layer: Text, colour: i32, side: usize, site: SiteId) -> i32;
                /// The colour that a pixel of a mask's layer is painted in, or -1.
                AreaColour area_colour(mask: i32, layer: Text, x: i32, y: i32, site: SiteId) -> i32;
                /// Draws the part of an image that lies in an area, or for image 0 the area itself in the pen's tint.
                DrawArea draw_area(image: i32, mask: i32, layer: Text, colour: i32, site: SiteId) -> ();
                /// Makes the ground, over which routes are found, empty.
                ClearGround clear_ground() -> ();
                /// Adds an area to it.
                AddToGround add_to_ground(mask: i32, layer: Text, colour: i32, site: SiteId) -> ();
                /// Adds the next polygon to it, or cuts that out.
                ShapeGround shape_ground(is_hole: bool) -> ();
                /// Prints a spoken line, if the game was asked to.
                Transcribe transcribe(line: Text) -> ();
                /// How many loops a sprite has, or 0 if it is not one.
                LoopCount loop_count(sprite: i32) -> i32;
                /// How many cels one of a sprite's loops has.
                CelCount cel_count(sprite: i32, loop_number: i32) -> i32;
                /// The number of the loop with a name, in any letter case, or -1.
                LoopNamed loop_named(sprite: i32, name: Text) -> i32;
                /// A cel's width in pixels.
                CelWidth cel_width(sprite: i32, loop_number: i32, cel: i32) -> i32;
                /// A cel's height in pixels.
                CelHeight cel_height(sprite: i32, loop_number: i32, cel: i32) -> i32;
                /// How far a cel's anchor is from its left edge.
                CelAnchorX cel_anchor_x(sprite: i32, loop_number: i32, cel: i32) -> i32;
                /// How far a cel's anchor is from its top edge.
                CelAnchorY cel_anchor_y(sprite: i32, loop_number: i32, cel: i32) -> i32;
                /// Whether a loop stays on its last cel.
                LoopHasEnd loop_has_end(sprite: i32, loop_number: i32) -> i32;
                /// How long a cel is shown, or 0 if its file does not say.
                CelMilliseconds cel_milliseconds(sprite: i32, loop_number: i32, cel: i32) -> i32;
                /// Has the cast drawn in the place of this object.
                HostCast host_cast(object: usize) -> ();
                /// Replaces the picture by a backdrop, a priority image and a control image.
                SetPicture set_picture(backdrop: i32, priorities: i32, controls: i32, site: SiteId) -> ();
                /// Erases the running views.
                BeginFrame begin_frame() -> ();
                /// Puts what this frame has added to the picture in order.
                EndFrame end_frame() -> ();
                /// Shows a cel at an object's position: for this frame, until it is erased, or for
                /// good.
                Show show(object: usize, layer: i32, sprite: i32, loop_number: i32, cel: i32, priority: i32, z: i32, joined: i32) -> ();
                /// Erases a stopped view.
                Erase erase(object: usize) -> ();
                /// Says where an object stops the actors that mind these bits.
                Occupy occupy(object: usize, left: i32, top: i32, right: i32, bottom: i32, bits: i32) -> ();
                /// Whether anything but the object itself has one of these bits in an area.
                IsBlocked is_blocked(object: usize, left: i32, top: i32, right: i32, bottom: i32, mask: i32) -> i32;
                /// Whether any key or button has gone down since the last tick.
                AnyPressed any_pressed() -> i32;
                /// How many ticks have begun.
                Ticks ticks() -> i32;
                /// The window's width in pixels.
                WindowWidth window_width() -> i32;
                /// The window's height in pixels.
                WindowHeight window_height() -> i32;
                /// Whether y counts down from the top of the window.
                IsYDown is_y_down() -> i32;
                /// How many microseconds a tick lasts.
                TickMicroseconds tick_microseconds() -> i32;
                /// Puts this point of the game's world at the window's origin.
                SetCamera set_camera(x: f64, y: f64) -> ();
                /// The fraction of an object's `position` along x or y. Unlike reading that, it needs no column.
                FractionOf fraction_of(object: usize, is_y: bool) -> f64;
                /// Magnifies the world about the middle of the window.
                SetZoom set_zoom(zoom: f64) -> ();
                /// By how much it is magnified.
                Zoom zoom() -> f64;
                /// Shakes the world by so many pixels at first, and less in each tick.
                Shake shake(strength: f64, ticks: i32) -> ();
                /// Each of these sets one part of the pen.
                PenAlpha pen_alpha(alpha: f64) -> ();
                PenTint pen_tint(colour: i32) -> ();
                PenBlend pen_blend(blend: i32) -> ();
                PenWidth pen_width(width: f64) -> ();
                PenSmooth pen_smooth(is_smooth: bool) -> ();
                PenLayer pen_layer(layer: i32) -> ();
                PenParallax pen_parallax(parallax: f64) -> ();
                PenClip pen_clip(is_clipped: bool, x: f64, y: f64, width: f64, height: f64) -> ();
                PenTarget pen_target(image: i32, site: SiteId) -> ();
                PenFont pen_font(font: i32, size: f64, site: SiteId) -> ();
                PenAlign pen_align(align: i32) -> ();
                PenWrap pen_wrap(width: f64) -> ();
                PenOutline pen_outline(pixels: i32) -> ();
                /// Each of these adds a step to the pen's transform.
                PenMove pen_move(x: f64, y: f64) -> ();
                PenTurn pen_turn(degrees: f64) -> ();
                PenScale pen_scale(x: f64, y: f64) -> ();
                /// Keeps a copy of the pen, and goes back to the last copy.
                PushPen push_pen(site: SiteId) -> ();
                PopPen pop_pen(site: SiteId) -> ();
                /// Each of these draws with the pen.
                DrawPixel draw_pixel(x: f64, y: f64, colour: i32, site: SiteId) -> ();
                DrawLine draw_line(x1: f64, y1: f64, x2: f64, y2: f64, colour: i32, site: SiteId) -> ();
                DrawRectangle draw_rectangle(x: f64, y: f64, width: f64, height: f64, is_filled: bool, colour: i32, site: SiteId) -> ();
                DrawCircle draw_circle(x: f64, y: f64, radius: f64, is_filled: bool, colour: i32, site: SiteId) -> ();
                DrawArc draw_arc(x: f64, y: f64, radius: f64, first: f64, last: f64, is_filled: bool, colour: i32, site: SiteId) -> ();
                DrawText draw_text(text: Text, x: f64, y: f64, colour: i32, site: SiteId) -> ();
                /// Adds a corner to the next polygon.
                AddCorner add_corner(x: f64, y: f64) -> ();
                /// Draws that polygon.
                DrawPolygon draw_polygon(is_filled: bool, is_closed: bool, colour: i32, site: SiteId) -> ();
                /// Draws a part of an image, with its corner or its centre at a point.
                DrawImage draw_image(image: i32, left: i32, top: i32, width: i32, height: i32, is_centred: bool, x: f64, y: f64, rotation: f64, scale_x: f64, scale_y: f64, site: SiteId) -> ();
                /// Draws a cel, with its anchor at a point.
                DrawSprite draw_sprite(sprite: i32, loop_number: i32, cel: i32, x: f64, y: f64, rotation: f64, scale_x: f64, scale_y: f64, site: SiteId) -> ();
                /// The width or the height that the pen would give a text.
                TextExtent text_extent(text: Text, is_height: bool) -> f64;
                /// A text with a line feed at each break. Only a word that is wider than `most` is broken.
                Wrapped wrapped(text: Text, font: i32, size: f64, spacing: i32, usual: f64, most: f64) -> Text;
                /// Makes a transparent image, and returns its handle.
                NewImage new_image(width: i32, height: i32, site: SiteId) -> i32;
                /// The same, with the pixels of another.
                CopyImage copy_image(image: i32, site: SiteId) -> i32;
                FreeImage free_image(image: i32, site: SiteId) -> ();
                /// An image's width or height.
                ImageSide image_side(image: i32, is_height: bool, site: SiteId) -> i32;
                /// These three give and take pixels as `0xTTRRGGBB`, where `TT` is the transparency.
                GetPixel get_pixel(image: i32, x: i32, y: i32, site: SiteId) -> i32;
                SetPixel set_pixel(image: i32, x: i32, y: i32, pixel: i32, site: SiteId) -> ();
                FillImage fill_image(image: i32, pixel: i32, site: SiteId) -> ();
                /// Asks for the whole screen, or for a window.
                SetFullscreen set_fullscreen(is_wanted: bool) -> ();
                /// Whether the game last asked for the whole screen.
                IsFullscreen is_fullscreen() -> i32;
                /// Hides the system's pointer while it is over the window, or shows it.
                HidePointer hide_pointer(is_hidden: bool) -> ();
                /// The sum of 1 if the key is down, 2 if it went down since the last tick, and 4 if it
                /// went up. Player 0 is any.
                KeyState key_state(key: usize, player: usize) -> i32;
                /// The key that went down in this event, or else last since the last tick, or -1.
                LastKey last_key() -> i32;
                /// A key's short name, or the empty string.
                KeyName key_name(key: usize) -> Text;
                /// Whether a player's gamepad is plugged in.
                HasPad has_pad(player: usize) -> i32;
                /// The player whose gamepad last had a button go down or up, or 0.
                LastPlayer last_player() -> i32;
                /// The text that was typed in this event, or else since the last tick.
                Typed typed() -> Text;
                /// The notches that the wheel turned in this event, or else since the last tick.
                Wheel wheel() -> i32;
                /// How far a gamepad's axis is pushed.
                Axis axis(axis: usize, player: usize) -> f64;
                /// Starts a sound resource, and returns the number of its voice.
                Play play(handle: i32, is_looped: bool, kind: usize, volume: f64, pan: f64, site: SiteId) -> i32;
                /// How many seconds a sound resource lasts.
                SoundLength sound_length(handle: i32, site: SiteId) -> f64;
                /// Changes how fast a voice plays.
                SetPitch set_pitch(voice: i32, pitch: f64) -> ();
                /// Takes a voice to a volume, and may stop it there.
                FadeVoice fade_voice(voice: i32, volume: f64, seconds: f64, stops: bool) -> ();
                /// Whether a voice has neither ended nor been stopped.
                IsPlaying is_playing(voice: i32) -> i32;
                /// Starts a tone that slides from one pitch to another.
                PlayTone play_tone(wave: i32, start_hertz: f64, end_hertz: f64, seconds: f64, volume: f64) -> i32;
                /// Changes a voice that is playing.
                AdjustVoice adjust_voice(voice: i32, volume: f64, pan: f64) -> ();
                /// Stops a voice, or all of them for -1.
                StopVoice stop_voice(voice: i32) -> ();
                /// Scales one kind of voice, or the whole mix for -1.
                SetVolume set_volume(kind: usize, volume: f64) -> ();
                /// Whether a value is stored under the name. It must be asked before `stored` or
                /// `store`.
                IsStored is_stored(name: Text, site: SiteId) -> i32;
                /// The value that is stored under the name.
                Stored stored(name: Text) -> Text;
                /// Stores a value, or else forgets the name.
                Store store(name: Text, value: Text, is_kept: bool, site: SiteId) -> ();
                /// Asks for the game to be saved.
                Save save(slot: Text, note: Text, has_picture: bool, site: SiteId) -> ();
                /// Makes an image of the picture that a slot's save was made with, or returns 0.
                SavePicture save_picture(slot: Text, site: SiteId) -> i32;
                /// Asks for a saved game to take the place of this one.
                Restore restore(slot: Text, site: SiteId) -> ();
                /// Removes a slot's save, if it has one.
                DeleteSave delete_save(slot: Text, site: SiteId) -> ();
                /// Whether the last `on restored` was for an edit under `--watch`.
                IsReload is_reload() -> i32;
                /// The date on which this run began, as the digits of the year, the month and the day.
                Today today() -> i32;
                /// Whether a slot has a whole save of this game.
                HasSave has_save(slot: Text) -> i32;
                /// The note that a slot's save was made with.
                SaveNote save_note(slot: Text) -> Text;
                /// Why the last request to save or restore failed.
                SaveError save_error() -> Text;
                /// How many scripts could not go on at the last restore.
                LostScripts lost_scripts() -> i32;
                /// Whether the last restore went back to before its lost scripts began.
                WentBack went_back() -> i32;
                /// Whether the program has a text as a literal. One that it had before an update may
                /// have been reworded.
                IsWritten is_written(text: Text) -> i32;
                /// A text in the player's language.
                Translate translate(text: Text) -> Text;
                /// The name of a translation by its position, or of the one in use for -1.
                Language language(position: i32) -> Text;
                /// Changes the language, and returns whether the game has one of that name.
                SetLanguage set_language(name: Text) -> i32;
                /// How many columns a map has.
                MapColumns map_columns(map: i32, site: SiteId) -> i32;
                /// How many rows a map has.
                MapRows map_rows(map: i32, site: SiteId) -> i32;
                /// The width of a map's cells at a scale.
                TileWidth tile_width(map: i32, scale: f64, site: SiteId) -> i32;
                /// The height of a map's cells at a scale.
                TileHeight tile_height(map: i32, scale: f64, site: SiteId) -> i32;
                /// How many layers a map has.
                LayerCount layer_count(map: i32, site: SiteId) -> i32;
                /// How many markers a map has.
                MarkerCount marker_count(map: i32, site: SiteId) -> i32;
                /// The name of a layer.
                LayerName layer_name(map: i32, layer: usize, site: SiteId) -> Text;
                /// The number of the tile in a cell.
                MapTile map_tile(map: i32, layer: i32, column: i32, row: i32, site: SiteId) -> i32;
                /// Puts a tile into a cell.
                SetMapTile set_map_tile(map: i32, layer: i32, column: i32, row: i32, tile: i32, site: SiteId) -> ();
                /// A property of the tile with a number.
                TileProperty tile_property(map: i32, tile: i32, name: Text, site: SiteId) -> Text;
                /// A property of a whole map.
                MapProperty map_property(map: i32, name: Text, site: SiteId) -> Text;
                /// Whether any layer has a solid tile in a cell.
                IsSolid is_solid(map: i32, column: i32, row: i32, site: SiteId) -> i32;
                /// Whether anything solid is in a box, which is in the game's pixels from the map's top
                /// left. A one-way platform counts only if its top is not above `feet`.
                MapHits map_hits(map: i32, scale: f64, left: f64, top: f64, width: f64, height: f64, feet: f64, site: SiteId) -> i32;
                /// A marker's left, top, right or bottom for a side from 0 to 3, in the same pixels.
                MarkerEdge marker_edge(map: i32, marker: usize, side: usize, scale: f64, site: SiteId) -> f64;
                /// How many points a marker has.
                MarkerPointCount marker_point_count(map: i32, marker: usize, site: SiteId) -> i32;
                /// One of the coordinates of those, with each x before its y.
                MarkerCoordinate marker_coordinate(map: i32, marker: usize, position: usize, scale: f64, site: SiteId) -> f64;
                /// By how many degrees a marker is turned clockwise.
                MarkerRotation marker_rotation(map: i32, marker: usize, site: SiteId) -> f64;
                /// The number of the tile that a marker shows, or 0.
                MarkerTile marker_tile(map: i32, marker: usize, site: SiteId) -> i32;
                /// Shows or hides that tile.
                ShowMarker show_marker(map: i32, marker: usize, is_visible: bool, site: SiteId) -> ();
                /// A marker's property.
                MarkerProperty marker_property(map: i32, marker: usize, name: Text, site: SiteId) -> Text;
            }
            Memory {
                /// Makes default objects at `first`, or at new places if that is 0, and returns the
                /// first.
                CreateObjects create_objects(shape: Shape, first: usize, count: usize) -> i32;
                /// Makes the object that a forward's parameter names. It is never in play.
                CreatePlaceholder create_placeholder(shape: Shape, first: usize, count: usize) -> i32;
                /// Makes the `object`s that are not arrays. They are not in play until they are
                /// enrolled.
                CreateNamedObjects create_named_objects(count: usize) -> ();
                /// Gives an array of `object`s its declaration.
                Declare declare(first: usize, count: usize, declaration: i32) -> ();
                /// Gives declared objects to a scene, or to the whole game for 0.
                Enrol enrol(first: usize, count: usize, scene: i32) -> ();
                /// Sets an object's class, and returns whether it could.
                Link link(heir: usize, class: usize, site: SiteId) -> i32;
                /// Changes the scene, and returns whether it could.
                Enter enter(scene: i32, site: SiteId) -> i32;
                /// Starts the handler for one object's use on another, and returns whether there is
                /// one.
                Trigger trigger(verb: usize, target: usize, site: SiteId) -> i32;
                /// Starts a scene's handler for a notification, and returns whether there is one.
                Notify notify(notification: i32, target: usize, scene: i32, site: SiteId) -> i32;
                /// Starts the handler that comes after the running one in the order of search, and returns whether there is one.
                PassOn pass_on(site: SiteId) -> i32;
                /// Fills a list with the corners of a way over the ground.
                RouteOverGround route_over_ground(list: TableId, from_x: i32, from_y: i32, to_x: i32, to_y: i32) -> ();
                /// The same for an actor, round all that stands still and has one of these bits. It keeps below `top`,
                /// and to the ground if there is any.
                RouteOverStage route_over_stage(list: TableId, actor: usize, sprite: i32, bits: i32, depth: i32, top: i32, to_x: i32, to_y: i32) -> ();
                /// Makes a frame for a function that waits, and returns it.
                PushFrame push_frame(plan: usize) -> i32;
                /// Says for how many ticks the running script is about to sleep.
                Sleep sleep(ticks: i32) -> ();
                /// Ends the script with a handle.
                StopScript stop_script(handle: i32) -> ();
                /// The number of a list of the objects in play that inherit from a class. It is only to be read.
                Roster roster(class: usize) -> i32;
                /// Fills a list with the `object`s that a scene declares.
                ListResidents list_residents(list: TableId, scene: i32) -> ();
                /// Fills a list with the `object`s in play, in the order that they are drawn.
                ListInPlay list_in_play(list: TableId) -> ();
                /// Makes a default object, and returns it.
                Spawn spawn(shape: Shape, site: SiteId) -> i32;
                /// Makes an `object` that has a class and its name, and returns it. No block runs.
                SpawnHeir spawn_heir(class: usize, site: SiteId) -> i32;
                /// Destroys an object, unless it is object 0.
                Destroy destroy(object: usize) -> ();
                /// Adds a font to those that stand in for one that lacks a character, and measures all text again.
                AddFallbackFont add_fallback_font(font: i32, site: SiteId) -> ();
                /// Measures one object now.
                Measure measure(object: usize) -> ();
                /// Gives an empty table its elements.
                Allocate allocate(table: TableId, length: usize, is_fixed: bool) -> ();
                /// Sets all of an array of numbers or references to zero.
                Zero zero(table: TableId) -> ();
                /// Makes a table as good as new.
                EmptyTable empty_table(table: TableId) -> ();
                /// Frees a local's table, if it has one, and returns 0.
                FreeTable free_table(table: TableId) -> i32;
                /// Frees a local's table, if it has one, and returns a new, empty table.
                RenewTable renew_table(table: TableId, ty: Type, owns: bool) -> i32;
                /// The list that an element owns, which is made if it is still table 0.
                OwnList own_list(table: TableId, index: usize, ty: Type, owns: bool) -> i32;
                /// Gives a list the elements of another, which is left empty if it is moved.
                AssignList assign_list(target: TableId, source: TableId, is_moved: bool, site: SiteId) -> ();
                /// The same for the list that an element owns.
                PutList put_list(table: TableId, index: usize, source: TableId, is_moved: bool) -> ();
                /// Whether two lists have equal elements.
                AreListsEqual are_lists_equal(one: TableId, other: TableId) -> i32;
                /// Whether two holders have equal values.
                AreEqual are_equal(one: TableId, other: TableId) -> i32;
                /// A holder's value, as source would write it.
                Describe describe(holder: TableId, site: SiteId) -> Text;
                /// Ends the game if a function holds too many inside one another, and returns whether it does.
                IsTooNested is_too_nested(captures: TableId, site: SiteId) -> i32;
                /// Gives a `stored` global the value from an earlier run, if there is one.
                LoadStored load_stored(holder: TableId, site: SiteId) -> ();
                /// Fills a list with the names of the slots that have a save.
                ListSaves list_saves(list: TableId) -> ();
                /// Fills an empty table with another's elements.
                CopyTable copy_table(target: TableId, source: TableId) -> ();
                /// Fills an empty table with references to declared objects.
                ListObjects list_objects(table: TableId, first: usize, count: usize) -> ();
                /// Raises the capacity of a full list.
                Grow grow(list: TableId, site: SiteId) -> ();
                /// Opens a gap in a list, and returns whether it could.
                Insert insert(list: TableId, index: i32, site: SiteId) -> i32;
                /// Takes an element out of a list.
                Remove remove(list: TableId, index: i32, site: SiteId) -> ();
                /// Empties a list.
                Clear clear(list: TableId, site: SiteId) -> ();
            }
        }
    };
}
