//! The ways in which the compiler and a running game can write their errors.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum ErrorFormat {
    Human,
    Classic,
    Json,
}
