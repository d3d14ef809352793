//! The table that `--profile` prints.

use std::fmt::Write;
use std::time::Duration;

use gpl_abi::manifest::{FunctionId, Manifest};
use rustc_hash::FxHashMap;

use super::World;

/// The total and the longest time that each function has taken. `None` stands for drawing.
#[derive(Default)]
pub struct Profile(FxHashMap<Option<FunctionId>, [Duration; 2]>);

impl World<'_> {
    /// Calls `run`, and under `--profile` charges its time to a function, or for `None` to drawing.
    #[inline(always)]
    pub fn timed<T>(
        &mut self,
        function: Option<FunctionId>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let start = self.session.profile.is_some().then(|| self.session.host.now());
        let result = run(self);
        if let Some((start, profile)) = start.zip(self.session.profile.as_mut()) {
            profile.add(function, self.session.host.now() - start);
        }
        result
    }
}

impl Profile {
    #[cold]
    fn add(&mut self, function: Option<FunctionId>, time: Duration) {
        let [total, longest] = self.0.entry(function).or_default();
        *total += time;
        *longest = time.max(*longest);
    }

    pub fn table(&self, manifest: &Manifest, ticks: u64) -> String {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(_, [total, _])| std::cmp::Reverse(*total));
        let whole: Duration = rows.iter().map(|(_, [total, _])| *total).sum();
        let mut table = format!(
            "{:>10} {:>6} {:>10} {:>11}  in {ticks} ticks\n",
            "total ms", "share", "ms a tick", "longest ms"
        );
        for (function, times) in rows {
            let [total, longest] = times.map(|time| time.as_secs_f64() * 1e3);
            let share = 100.0 * times[0].div_duration_f64(whole);
            let each = total / ticks.max(1) as f64;
            let name = function.map_or("drawing".into(), |function| name_of(function, manifest));
            let _ = writeln!(table, "{total:10.2} {share:5.1}% {each:10.4} {longest:11.3}  {name}");
        }
        table
    }
}

fn name_of(function: FunctionId, manifest: &Manifest) -> String {
    let name = &manifest.function_names[function.index()];
    let waiting = manifest.frames.iter().map(|frame| (frame.function, frame.site));
    match waiting.chain(manifest.entry_sites.iter().copied()).find(|(own, _)| *own == function) {
        Some((_, site)) => {
            let site = &manifest.sites[site.0 as usize];
            format!("{name} ({}:{})", manifest.files[site.file as usize], site.line)
        }
        None => name.clone(),
    }
}
