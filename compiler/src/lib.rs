//! The gpl compiler. Each phase takes one type and returns the next:
//!
//! | Phase       | Takes              | Returns                         |
//! |-------------|--------------------|---------------------------------|
//! | [`modules`] | a path             | a [`modules::Project`]          |
//! | [`syntax`]  | its sources        | [`syntax::ast::Item`]s          |
//! | [`resolve`] | the items          | [`resolve::Names`]              |
//! | [`check`]   | the names          | a [`check::tree::Program`]      |
//! | [`lower`]   | the typed tree     | an [`ir::Program`]              |
//! | [`assets`]  | the IR             | the same, with its files inside |
//! | [`opt`]     | the IR             | the same, but faster            |
//! | [`backend`] | the IR             | an executable                   |
//!
//! [`pipeline`] runs them in order, and [`interp`] runs the IR as it is before optimisation. No phase touches
//! a file itself. That is left to [`tools`], which has the command, the formatter, the language server and the
//! test runner.

pub mod assets;
pub mod backend;
pub mod check;
pub mod diagnostics;
pub mod interp;
pub mod ir;
pub mod library;
pub mod lower;
pub mod modules;
pub mod opt;
pub mod pipeline;
pub mod resolve;
mod semantics;
pub mod source;
pub mod syntax;
pub mod tools;
