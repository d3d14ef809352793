//! Takes the scripts out of a save.
//!
//! Generated code trusts some of its locals, and does not check them again after a wait. So nothing goes
//! into a frame until it has been checked here against the game as it is now, whoever made the file.

use gpl_abi::data::{Datum, Schema};
use gpl_abi::frame_plan::{Extent, Slot, Standing};
use gpl_abi::limits::{MAX_ARRAY_LENGTH, MAX_SCRIPTS, MAX_WAITING_CALLS};
use gpl_abi::memory::TableId;
use gpl_abi::value::{Type, Value};

use super::Scripts;
use super::frames::Call;
use super::matching::{Matched, Matcher};
use super::queue::Ticket;
use crate::objects::{Heap, Part, Renumbering, lay_over};
use crate::save::format::{self, Local, Values};
use crate::save::keys;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    Restore,
    /// The author is watching, so a call that cannot go on starts again and nothing goes back.
    Reload,
}

/// The scripts that could not go on from where they were.
#[derive(Default)]
pub(crate) struct Losses {
    pub count: usize,
    /// The numbers of the checkpoints from before some of them began.
    pub checkpoints: Vec<u32>,
}

/// A call whose locals are safe to put into a frame.
struct Checked<'a> {
    plan: usize,
    point: usize,
    /// For each slot, the position of its saved local and what it gets.
    contents: Vec<Option<(usize, Content<'a>)>>,
}

#[derive(Clone)]
enum Content<'a> {
    Int(i32),
    Value(&'a Values),
    /// A value that fits the slot's type and its dimensions.
    Data(Datum),
    Array(Array<'a>),
    /// The array in a caller's slot, by their positions.
    Borrowed(usize, usize),
}

#[derive(Clone)]
struct Array<'a> {
    values: &'a Values,
    ty: Type,
    is_fixed: bool,
    saved_inner_dimensions: &'a [u32],
    /// The dimensions that the array has now. A list has none.
    dimensions: Vec<u32>,
    first_object: Option<usize>,
}

impl Scripts {
    /// Adds the scripts of a save, as far as they can go on. `now` is the tick of that save.
    pub(crate) fn restore(
        &mut self,
        saved: &format::Scripts,
        heap: &mut Heap,
        now: u64,
        renumbering: &Renumbering,
        occasion: Occasion,
    ) -> Result<Losses, String> {
        Restorer { scripts: self, heap, ticks: now }.restore(saved, renumbering, occasion)
    }
}

/// The scripts, with the heap that holds their frames.
struct Restorer<'r, 'a> {
    scripts: &'r mut Scripts,
    heap: &'r mut Heap<'a>,
    ticks: u64,
}

impl Restorer<'_, '_> {
    fn restore(
        &mut self,
        saved: &format::Scripts,
        renumbering: &Renumbering,
        occasion: Occasion,
    ) -> Result<Losses, String> {
        if !is_whole(saved) {
            return Err(format::damaged());
        }
        let mut matcher = Matcher::new(&self.heap.manifest.frames, &saved.functions);
        let mut losses = Losses::default();
        for script in &saved.waiting {
            // A script ends with its scene.
            let Some(scene) = self.heap.scenes.numbered(script.scene) else {
                losses.count += 1;
                continue;
            };
            let mut calls = self.calls_that_go_on(script, &mut matcher, renumbering);
            if let Some(stuck) = script.calls.get(calls.len()) {
                let depth = calls.len();
                let is_ended = occasion == Occasion::Restore && matcher.is_from_version_1(stuck);
                self.start_again(script, &mut calls, &matcher, renumbering);
                if !(matcher.is_from_library(stuck) && calls.len() > depth) {
                    losses.count += usize::from(occasion == Occasion::Restore || calls.is_empty());
                    losses.checkpoints.push(script.checkpoint);
                    calls.truncate(if is_ended { 0 } else { calls.len() });
                }
            }
            self.resume(script, calls, scene, renumbering)?;
        }
        self.scripts.started_count = saved.started_count;
        Ok(losses)
    }

    /// Returns the calls of a script that can go on, from the outermost up to the first that
    /// cannot.
    fn calls_that_go_on<'s>(
        &self,
        script: &'s format::Script,
        matcher: &mut Matcher<'s>,
        renumbering: &Renumbering,
    ) -> Vec<Checked<'s>> {
        let mut calls = Vec::new();
        for call in &script.calls {
            match matcher
                .going_on(call)
                .and_then(|call| self.check_call(&call, &calls, renumbering))
            {
                Some(call) => calls.push(call),
                None => break,
            }
        }
        calls
    }

    /// Has the call after these start again, or else the nearest of them that can.
    fn start_again<'s>(
        &self,
        script: &'s format::Script,
        calls: &mut Vec<Checked<'s>>,
        matcher: &Matcher<'s>,
        renumbering: &Renumbering,
    ) {
        loop {
            let matched = matcher.starting_again(&script.calls[calls.len()]);
            if let Some(call) = matched.and_then(|call| self.check_call(&call, calls, renumbering))
            {
                return calls.push(call);
            }
            if calls.pop().is_none() {
                return;
            }
        }
    }

    /// Checks a call's locals, and returns `None` unless every live local has a sound value.
    fn check_call<'s>(
        &self,
        call: &Matched<'s>,
        callers: &[Checked<'s>],
        renumbering: &Renumbering,
    ) -> Option<Checked<'s>> {
        let plan = &self.heap.manifest.frames[call.plan];
        let mut contents = vec![None; plan.slots.len()];
        let mut held = plan.held[call.point].clone();
        // An array's dimensions are checked before it is, and a given array then corrects its own.
        held.sort_by_key(|held| plan.slots[held.slot as usize].standing != Standing::Dimension);
        for held in held {
            let slot = &plan.slots[held.slot as usize];
            let content = match call.locals[held.slot as usize] {
                _ if slot.standing == Standing::Leaf => continue,
                _ if slot.standing == Standing::Site => {
                    Some((usize::MAX, Content::Int(plan.site.0 as i32)))
                }
                Some((position, local)) => self
                    .check_local(local, slot, &mut contents, callers, renumbering)
                    .map(|content| (position, content)),
                None if slot.name == "this" => Some((usize::MAX, self.inherited_this(callers))),
                None => None,
            };
            if held.is_live && content.is_none() {
                return None;
            }
            contents[held.slot as usize] = content;
        }
        Some(Checked { plan: call.plan, point: call.point, contents })
    }

    /// Returns the nearest caller's `this`, for a function that had no use for the active object
    /// until it was edited.
    fn inherited_this<'s>(&self, callers: &[Checked<'s>]) -> Content<'s> {
        let this = callers.iter().rev().find_map(|caller| {
            let slot = self.heap.manifest.frames[caller.plan]
                .slots
                .iter()
                .position(|slot| slot.name == "this")?;
            caller.contents[slot].clone()
        });
        this.map_or(Content::Int(0), |(_, content)| content)
    }

    fn check_local<'s>(
        &self,
        local: &'s Local,
        slot: &Slot,
        contents: &mut [Option<(usize, Content<'s>)>],
        callers: &[Checked<'s>],
        renumbering: &Renumbering,
    ) -> Option<Content<'s>> {
        let evaluate = |extents: &[Extent]| self.dimensions_in(extents, contents);
        match (local, &slot.standing) {
            (_, Standing::Data { schema, dimensions }) => self
                .check_data(local, schema, &evaluate(dimensions)?, renumbering)
                .map(Content::Data),
            (Local::Value(values), Standing::Position { dimensions }) => {
                let count = evaluate(dimensions)
                    .filter(|_| !dimensions.is_empty())
                    .map(|sizes| sizes.iter().product());
                let limit = if dimensions.is_empty() { i32::MAX as u32 } else { count? };
                values.only_int().filter(|position| (*position as u32) < limit).map(Content::Int)
            }
            (Local::Value(values), standing) => {
                self.check_value(values, slot.table, standing, renumbering)
            }
            (
                Local::Array { is_fixed, inner_dimensions, values },
                Standing::OwnArray { ty, dimensions, first_object },
            ) => (values.ty() == Some(*ty)).then_some(Content::Array(Array {
                values,
                ty: *ty,
                is_fixed: *is_fixed || !dimensions.is_empty(),
                saved_inner_dimensions: inner_dimensions,
                dimensions: evaluate(dimensions)?,
                first_object: first_object.map(|first| self.heap.global_extent(first) as usize),
            })),
            (_, Standing::GivenArray { ty, dimensions }) => {
                let (content, sizes) = self.find_given(local, *ty, callers)?;
                if !dimensions.is_empty() && dimensions.len() != sizes.len() {
                    return None;
                }
                for (extent, size) in dimensions.iter().zip(sizes) {
                    if let Extent::Slot(slot) = extent {
                        contents[*slot as usize] = Some((usize::MAX, Content::Int(size as i32)));
                    }
                }
                Some(content)
            }
            _ => None,
        }
    }

    fn check_data(
        &self,
        local: &Local,
        schema: &Schema,
        sizes: &[u32],
        renumbering: &Renumbering,
    ) -> Option<Datum> {
        let (values, inner_dimensions) = match local {
            Local::Value(values) => (values, &[][..]),
            Local::Array { values, inner_dimensions, .. } => (values, &inner_dimensions[..]),
            _ => return None,
        };
        let value = self.heap.fit(&values.whole(schema)?, schema, None, renumbering)?;
        let (Schema::List(element), [_, inner @ ..]) = (schema, sizes) else { return Some(value) };
        let fresh = vec![element.default_value(); sizes.iter().product::<u32>() as usize];
        Some(lay_over(value, Datum::List(fresh), [inner_dimensions, inner]))
    }

    fn check_value<'s>(
        &self,
        values: &'s Values,
        table: TableId,
        standing: &Standing,
        renumbering: &Renumbering,
    ) -> Option<Content<'s>> {
        let ty = self.heap.memory.ty(table);
        match (values, standing) {
            _ if values.count() != 1 => None,
            (Values::Object(runs), Standing::Object | Standing::Plain) => {
                let number = *format::elements(runs).next()?;
                let object = Some(renumbering.object(number))
                    .filter(|object| number == 0 || *object != 0)?;
                match standing {
                    Standing::Object => Some(Content::Int(object as i32)),
                    _ => (ty == Type::Reference).then_some(Content::Value(values)),
                }
            }
            (_, Standing::Plain) => {
                (values.fit(ty) && values.ty() <= Some(ty)).then_some(Content::Value(values))
            }
            (_, Standing::Animation) => {
                renumbering.animations.get(&values.only_int()?).copied().map(Content::Int)
            }
            (_, Standing::Dimension) => values
                .only_int()
                .filter(|size| (1..=MAX_ARRAY_LENGTH).contains(size))
                .map(Content::Int),
            _ => None,
        }
    }

    /// Returns the sizes of an array's dimensions, or `None` if one is missing or if together they
    /// are too large for an array.
    fn dimensions_in(
        &self,
        extents: &[Extent],
        contents: &[Option<(usize, Content)>],
    ) -> Option<Vec<u32>> {
        let size = |extent: &Extent| match extent {
            Extent::Slot(slot) => match contents[*slot as usize] {
                Some((_, Content::Int(size))) => Some(size as u32),
                _ => None,
            },
            _ => Some(self.heap.global_extent(*extent) as u32),
        };
        let sizes: Vec<_> = extents.iter().map(size).collect::<Option<_>>()?;
        let count = sizes.iter().try_fold(1, |count: u32, size| count.checked_mul(*size))?;
        (count <= MAX_ARRAY_LENGTH as u32).then_some(sizes)
    }

    /// The array that a parameter was given, and the dimensions that it has now.
    fn find_given<'s>(
        &self,
        local: &Local,
        ty: Type,
        callers: &[Checked<'s>],
    ) -> Option<(Content<'s>, Vec<u32>)> {
        match *local {
            Local::Borrowed { call, local } => {
                let mut contents = callers.get(call as usize)?.contents.iter().enumerate();
                contents.find_map(|(slot, content)| match content {
                    Some((position, Content::Array(array)))
                        if *position == local as usize && array.ty == ty =>
                    {
                        Some((Content::Borrowed(call as usize, slot), array.dimensions.clone()))
                    }
                    _ => None,
                })
            }
            Local::Global(ref key) => {
                let globals = &self.heap.manifest.keys.variables;
                let position =
                    keys::pair([key].into_iter(), globals.iter().map(|global| &global.key))[0]?;
                let plain = Schema::List(Schema::Scalar(ty).into());
                let is_plain = |table| {
                    self.heap.manifest.holders.get(&table).is_none_or(|schema| *schema == plain)
                };
                let global = Some(&globals[position]).filter(|global| {
                    global.is_array
                        && self.heap.memory.ty(global.table) == ty
                        && is_plain(global.table)
                })?;
                Some((
                    Content::Int(global.table.0 as i32),
                    self.dimensions_in(&global.dimensions, &[])?,
                ))
            }
            _ => None,
        }
    }

    fn resume(
        &mut self,
        saved: &format::Script,
        checked: Vec<Checked>,
        scene: u32,
        renumbering: &Renumbering,
    ) -> Result<(), String> {
        let mut calls = Vec::with_capacity(checked.len());
        for call in checked {
            calls.push(self.fill_frame(call, &calls, renumbering)?);
        }
        let Some(top) = calls.pop() else { return Ok(()) };
        let scripts = &mut self.scripts;
        let ticket = scripts.add(saved.serial, top, scene);
        match top.point {
            0 if calls.is_empty() => scripts.queue.fresh.push_back(ticket),
            0 => scripts.queue.sleep(ticket, self.ticks, 1),
            _ => scripts.queue.sleep(ticket, self.ticks, saved.sleep),
        }
        scripts.slots[ticket.slot()].callers = calls;
        scripts.slots[ticket.slot()].checkpoint = saved.checkpoint;
        if saved.has_handle {
            scripts.handle_of(ticket);
        }
        Ok(())
    }

    fn fill_frame(
        &mut self,
        checked: Checked,
        callers: &[Call],
        renumbering: &Renumbering,
    ) -> Result<Call, String> {
        let plans = &self.heap.manifest.frames;
        let call =
            self.scripts.frames.open(checked.plan, self.heap.manifest, &mut self.heap.memory);
        let frame = call.frame as usize;
        for (slot, content) in plans[checked.plan].slots.iter().zip(checked.contents) {
            let number = match content.map(|(_, content)| content) {
                None | Some(Content::Int(0)) => continue,
                Some(Content::Int(number)) => number,
                Some(Content::Value(values)) => {
                    self.heap.fill_from(slot.table, values, renumbering, |_| Some(frame));
                    continue;
                }
                Some(Content::Data(datum)) => {
                    self.fill_leaves(slot, frame, &datum);
                    continue;
                }
                Some(Content::Array(array)) => self.make_array(&array, renumbering)?.0 as i32,
                Some(Content::Borrowed(caller, slot)) => {
                    let owner = callers[caller];
                    self.heap
                        .memory
                        .int(plans[owner.plan as usize].slots[slot].table, owner.frame as usize)
                }
            };
            self.heap.memory.set(slot.table, frame, Value::Int(number));
        }
        Ok(Call { point: checked.point as i32, ..call })
    }

    /// Generated code writes to a local's list without a check, so even an empty one gets its table.
    fn fill_leaves(&mut self, slot: &Slot, frame: usize, datum: &Datum) {
        let Standing::Data { schema, dimensions } = &slot.standing else {
            unreachable!("the content is for such a slot")
        };
        let tables = slot.table.and_next(schema.width());
        let parts: Vec<_> = tables.clone().map(|table| Part::Element(table, frame)).collect();
        self.heap.write(schema, &parts, datum);
        for (table, leaf) in tables.zip(schema.leaves()).filter(|(_, leaf)| leaf.is_list()) {
            let memory = &mut self.heap.memory;
            let list =
                memory.own_list(table, frame, leaf.element().storage(), leaf.element().is_list());
            memory.allocate(list, memory.length(list), !dimensions.is_empty());
        }
    }

    /// An array that an edit has resized keeps the elements that still fit, as a global one does.
    fn make_array(&mut self, array: &Array, renumbering: &Renumbering) -> Result<TableId, String> {
        let count = array.values.count();
        let length = if array.dimensions.is_empty() {
            count
        } else {
            array.dimensions.iter().product::<u32>() as usize
        };
        self.heap.check_room(length.max(count))?;
        let table = self.heap.memory.add_table(array.ty, false);
        if let Some(first) = array.first_object.filter(|_| length != count) {
            self.heap.list_objects(table, first..first + length, true);
            return Ok(table);
        }
        self.heap.memory.allocate(table, length, array.is_fixed);
        let inner = [array.saved_inner_dimensions, array.dimensions.get(1..).unwrap_or_default()];
        self.heap
            .fill_from(table, array.values, renumbering, |index| keys::moved(index, inner, length));
        Ok(table)
    }
}

fn is_whole(saved: &format::Scripts) -> bool {
    let serials = saved.waiting.iter().map(|script| script.serial);
    let serials = [0].into_iter().chain(serials).chain([saved.started_count.saturating_add(1)]);
    // Only the innermost call can be at its start.
    let is_sound = |script: &format::Script| {
        script.sleep >= 1
            && script
                .calls
                .split_last()
                .is_some_and(|(_, callers)| callers.iter().all(|call| call.point > 0))
    };
    saved.waiting.len() <= MAX_SCRIPTS
        && saved.started_count < Ticket::MAX_SERIAL
        && serials.is_sorted_by(|earlier, later| earlier < later)
        && saved.waiting.iter().all(is_sound)
        && saved.waiting.iter().map(|script| script.calls.len()).sum::<usize>() <= MAX_WAITING_CALLS
}
