//! The gpl compiler. Each phase takes one type and returns the next:
//!
//! | Phase       | Takes               | Returns                  |
//! |-------------|---------------------|--------------------------|
//! | [`modules`] | a path              | [`modules::Project`]     |
//! | [`syntax`]  | its sources         | [`syntax::ast::Item`]s   |
//! | [`check`]   | the items           | [`ir::Program`]          |
//! | [`opt`]     | the program         | a faster [`ir::Program`] |
//! | [`codegen`] | that                | an object file           |
//! | [`link`]    | the object file     | an executable            |
//!
//! Checking ends with `lower`, which turns waiting into plain code.
//!
//! [`pipeline`] runs them in order. [`interp`] runs the program as it is before optimisation. Of the
//! phases, only [`modules`] and [`assets`] touch files. [`format`], [`lsp`] and [`testing`] are tools
//! that stand on them, and [`cli`] is the command.

pub mod assets;
pub mod backend;
pub mod check;
pub mod diagnostics;
pub mod interp;
pub mod ir;
pub mod library;
mod lower;
pub mod modules;
pub mod opt;
pub mod pipeline;
pub mod source;
pub mod syntax;
pub mod tools;
