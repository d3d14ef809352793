//! `gplc run --watch`: builds again whenever a file changes, and sends the result to the running game.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use gpl_abi::native::Patch;
use gpl_runtime::game::Failure;
use gpl_runtime::options::GameOptions;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{analyse, play, relay, report, say};
use crate::backend::cranelift::Target;
use crate::backend::link;
use crate::modules::folder_of;
use crate::pipeline;
use crate::tools::disk::identity;

/// An editor saves in several steps, so a build waits for this much quiet, but not for ever.
const QUIET: Duration = Duration::from_millis(10);
const MAX_WAIT: Duration = Duration::from_millis(100);

enum News {
    Changed,
    Ended(io::Result<ExitStatus>),
}

struct Watch<'a> {
    file: &'a Path,
    options: &'a GameOptions,
    flags: Vec<OsString>,
    news: Sender<News>,
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    /// The pipe to the running game, which is `None` until the program first builds.
    game: Option<ChildStdin>,
    /// From the last build, so that a change to some other file goes unnoticed.
    object: Vec<u8>,
    messages: String,
}

pub fn run(file: &Path, options: &GameOptions, mut flags: Vec<OsString>) -> Result<u8, Failure> {
    let (news, heard) = mpsc::channel();
    let watcher = watcher(news.clone(), options)
        .map_err(|error| Failure::System(format!("cannot watch files: {error}")))?;
    flags.push("--take-patches".into());
    let (folders, game, object, messages) = Default::default();
    let mut watch = Watch { file, options, flags, news, watcher, folders, game, object, messages };
    watch.build()?;
    loop {
        let first = heard.recv().ok();
        let since = Instant::now();
        let more = std::iter::from_fn(|| heard.recv_timeout(QUIET).ok())
            .take_while(|news| matches!(news, News::Ended(_)) || since.elapsed() < MAX_WAIT);
        for news in first.into_iter().chain(more) {
            match news {
                News::Ended(Ok(status)) if status.code() == Some(Patch::STUCK.into()) => {
                    if relay::has_passed_on() {
                        return Ok(1);
                    }
                    say("the game was stuck in a loop, so it starts afresh\n");
                    watch.game = None;
                }
                News::Ended(status) => return play::status_of(status),
                News::Changed => {}
            }
        }
        // An editor may take the file away for a moment, and that is said only once.
        if let Err(Failure::Usage(message) | Failure::System(message)) = watch.build() {
            watch.tell(format!("error: {message}\n"));
        }
    }
}

/// Folders are watched and not files, since editors save by renaming.
fn watcher(news: Sender<News>, options: &GameOptions) -> notify::Result<RecommendedWatcher> {
    let outputs: Vec<_> =
        options.outputs().filter_map(|path| Some(path.file_name()?.to_owned())).collect();
    let matters = move |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default();
        !name.as_encoded_bytes().starts_with(b".") && outputs.iter().all(|output| output != name)
    };
    notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(&matters)) {
            let _ = news.send(News::Changed);
        }
    })
}

impl Watch<'_> {
    fn build(&mut self) -> Result<(), Failure> {
        self.watch_folder_of(self.file);
        let start = Instant::now();
        let analysis = analyse(self.file, Target::Linux)?;
        analysis.inputs.iter().for_each(|input| self.watch_folder_of(input));
        let is_news = self.tell(report(&analysis, self.options.error_format));
        let Some(program) = analysis.program else {
            if is_news {
                say(if self.game.is_some() {
                    "the old code goes on\n"
                } else {
                    "waiting for a fix\n"
                });
            }
            return Ok(());
        };
        // Some editors empty a file before they write it, and an empty program would forget everything.
        let sources = &analysis.project.sources;
        if self.game.is_some() && sources.slice(sources.files[0].span).trim().is_empty() {
            return Ok(());
        }
        let object = pipeline::object_file(program, crate::tools::build_options());
        match &mut self.game {
            None => {
                play::refuse_to_overwrite(self.options, &analysis.inputs)?;
                self.start(&object)?
            }
            Some(_) if object == self.object && !is_news => {}
            Some(game) => {
                // If the game has ended, that is heard next.
                let _ = game.write_all(&link::patch(&object).to_message());
                say(&format!("reloaded, after {} ms of building\n", start.elapsed().as_millis()));
            }
        }
        self.object = object;
        Ok(())
    }

    /// Prints a build's messages unless the last build had the same, and returns whether they differ.
    fn tell(&mut self, messages: String) -> bool {
        let is_news = std::mem::replace(&mut self.messages, messages) != self.messages;
        if is_news {
            say(&self.messages);
        }
        is_news
    }

    fn start(&mut self, object: &[u8]) -> Result<(), Failure> {
        let mut game = play::start(self.file, object, self.flags.clone(), Stdio::piped())?;
        let news = self.news.clone();
        self.game = game.stdin.take();
        std::thread::spawn(move || news.send(News::Ended(relay::wait(game))));
        Ok(())
    }

    /// Watches the folder that a file is in. For a link, it also watches that of the target.
    fn watch_folder_of(&mut self, file: &Path) {
        for folder in [identity(folder_of(file)), folder_of(&identity(file)).into()] {
            if !self.folders.contains(&folder)
                && self.watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.folders.insert(folder);
            }
        }
    }
}
