//! The grammar of the command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Parser, Subcommand, ValueEnum};
use gpl_runtime::options::{ErrorFormat, GameOptions};

use crate::backend::cranelift::Target;

const EXAMPLES: &str = "\
Examples:
  gplc new pong                      Start a game, with a test
  gplc run --watch pong/main.gpl     Play it, and see each edit as you save
  gplc test pong                     Run its tests
  gplc pong/main.gpl -o pong-game    Make the one file to give away";

const RUN_EXAMPLES: &str = "\
Examples:
  gplc run --watch main.gpl
  gplc run main.gpl --record bug.input
  gplc run main.gpl --input bug.input --headless --gif bug.gif";

/// Compiles a gpl game script to one standalone executable.
#[derive(Parser)]
#[command(name = "gplc", version, arg_required_else_help = true, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct CommandLine {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub build: Build,
}

#[derive(Args)]
pub struct Build {
    /// The script to build
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// Where to write the result [default: FILE without .gpl]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// The system that the game is for
    #[arg(long, default_value = "linux")]
    pub target: Target,
    /// 0 leaves out the optimiser, for a quicker build of a slower game
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    pub optimisation: u8,
    /// Stop at an earlier stage; text goes to standard output unless there is an OUT
    #[arg(long, value_name = "STAGE")]
    pub emit: Option<Emit>,
    /// How errors are written
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub error_format: ErrorFormat,
}

#[derive(Subcommand)]
pub enum Action {
    /// Build a script and play it
    #[command(after_help = RUN_EXAMPLES)]
    Run {
        file: PathBuf,
        /// Go on with the new code whenever a source or an asset is saved
        #[arg(long, conflicts_with_all = ["headless", "stdin", "record"])]
        watch: bool,
        /// Play it in a browser
        #[arg(long, conflicts_with = "watch")]
        target: Option<RunTarget>,
        #[command(flatten)]
        options: GameOptions,
    },
    /// Run a script in the reference interpreter, without a window
    Interpret {
        file: PathBuf,
        #[command(flatten)]
        options: GameOptions,
    },
    /// Make a folder with a small game and a test
    New {
        name: PathBuf,
        /// The kind of game
        #[arg(long, default_value = "arcade")]
        template: Template,
    },
    /// Run a game's tests, without a window
    Test {
        /// Tests, or folders of them [default: this folder]
        paths: Vec<PathBuf>,
        /// Rewrite the expected output and pictures
        #[arg(long)]
        update: bool,
    },
    /// Lay scripts out in the one style
    Fmt {
        /// Scripts, or folders of them
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Only name those that would change
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor, by the Language Server Protocol
    Lsp {
        /// Some editors always pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
    /// Print the texts that can be translated, as a gettext catalogue
    Strings {
        file: PathBuf,
        /// Print the script for actors instead: each speaker's lines, with their ids
        #[arg(long)]
        script: bool,
        /// Print that script in one of the game's translations
        #[arg(long, value_name = "NAME", requires = "script")]
        language: Option<String>,
    },
    /// Report a script's errors, and build nothing
    Check {
        file: PathBuf,
        /// How errors are written
        #[arg(long, value_name = "FORMAT", default_value = "human")]
        error_format: ErrorFormat,
    },
}

#[derive(ValueEnum, Clone, Copy)]
pub enum RunTarget {
    Web,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Template {
    Arcade,
    Platformer,
    Adventure,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Emit {
    Tree,
    Ir,
    Clif,
    Asm,
    Obj,
}

impl Build {
    /// `None` is standard output.
    pub fn default_output(&self, file: &Path) -> Option<PathBuf> {
        let is_gpl =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpl"));
        match self.emit {
            Some(Emit::Tree | Emit::Ir | Emit::Clif | Emit::Asm) => None,
            Some(Emit::Obj) if self.target == Target::Web => Some(file.with_extension("wasm")),
            Some(Emit::Obj) => Some(file.with_extension("o")),
            None if self.target == Target::Web => Some(file.with_extension("html")),
            None if self.target == Target::Windows => Some(file.with_extension("exe")),
            None if is_gpl => Some(file.with_extension("")),
            None => Some(file.into()),
        }
    }
}

/// The game flags that `gplc run` was given, to pass on to the game.
pub fn game_flags(matches: &ArgMatches) -> Vec<OsString> {
    let (_, given) = matches.subcommand().expect("`run` is a subcommand");
    let mut flags = Vec::new();
    for flag in GameOptions::augment_args(clap::Command::new("game")).get_arguments() {
        let id = flag.get_id().as_str();
        let long = flag.get_long().expect("every game flag has a long name");
        if given.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        for value in given.get_raw(id).into_iter().flatten() {
            let mut text = OsString::from(format!("--{long}"));
            if flag.get_action().takes_values() {
                text.extend(["=".as_ref(), value]);
            }
            flags.push(text);
        }
    }
    flags
}
