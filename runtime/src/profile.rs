//! The table that `--profile` prints.

use std::fmt::Write;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::manifest::{FunctionId, Manifest};
use crate::world::World;

/// By block, or `None` for drawing: the time in all, and the longest at a stretch.
#[derive(Default)]
pub struct Profile(FxHashMap<Option<FunctionId>, [Duration; 2]>);

impl World<'_> {
    /// Runs a block, or else draws.
    #[inline(always)]
    pub fn timed<T>(&mut self, block: Option<FunctionId>, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.profile.is_some().then(Instant::now);
        let result = run(self);
        if let Some((start, profile)) = start.zip(self.profile.as_mut()) {
            profile.add(block, start.elapsed());
        }
        result
    }
}

impl Profile {
    #[cold]
    fn add(&mut self, block: Option<FunctionId>, time: Duration) {
        let [total, longest] = self.0.entry(block).or_default();
        (*total, *longest) = (*total + time, time.max(*longest));
    }

    pub fn table(&self, manifest: &Manifest, ticks: u64) -> String {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(_, [total, _])| std::cmp::Reverse(*total));
        let whole: Duration = rows.iter().map(|(_, [total, _])| *total).sum();
        let mut table = format!(
            "{:>10} {:>6} {:>10} {:>11}  in {ticks} ticks\n",
            "total ms", "share", "ms a tick", "longest ms"
        );
        for (block, times) in rows {
            let [total, longest] = times.map(|time| time.as_secs_f64() * 1e3);
            let (share, each) =
                (100.0 * times[0].div_duration_f64(whole), total / ticks.max(1) as f64);
            let name = block.map_or("drawing".into(), |block| name_of(block, manifest));
            let _ = writeln!(table, "{total:10.2} {share:5.1}% {each:10.4} {longest:11.3}  {name}");
        }
        table
    }
}

fn name_of(block: FunctionId, manifest: &Manifest) -> String {
    let name = &manifest.block_names[block.index()];
    let waiting = manifest.frames.iter().map(|frame| (frame.block, frame.site));
    match waiting.chain(manifest.entry_sites.iter().copied()).find(|(own, _)| *own == block) {
        Some((_, site)) => {
            let site = &manifest.sites[site.0 as usize];
            format!("{name} ({}:{})", manifest.files[site.file as usize], site.line)
        }
        None => name.clone(),
    }
}
