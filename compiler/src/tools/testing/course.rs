//! The expected output of the gpl course's tests, which its own interpreter has wrapped in banners.

const BANNERS: [&str; 6] = [
    "gpl.cpp::",
    "No errors found",
    "Printing the symbol table",
    "Graphics is turned off",
    "gpl giving up",
    "gpl exiting",
];

pub fn without_banners(text: &str) -> String {
    text.lines()
        .map(str::trim_end)
        .filter(|line| !is_banner(line))
        .map(|line| format!("{line}\n"))
        .collect()
}

fn is_banner(line: &str) -> bool {
    let is_setting = line.starts_with(' ') && line.ends_with(')') && !line.contains('=');
    let is_count = line.starts_with(|first: char| first.is_ascii_digit())
        && (line.contains(" error found") || line.contains(" errors found"));
    line.is_empty()
        || is_setting
        || is_count
        || BANNERS.iter().any(|banner| line.starts_with(banner))
}

/// The course's early phases print one before they run anything.
pub fn has_symbol_table(expected: &str) -> bool {
    let is_output = |line: &str| line.starts_with("print[") || line.starts_with("gpl[");
    expected.contains("Printing the symbol table")
        || without_banners(expected).lines().next().is_some_and(|first| !is_output(first))
}
