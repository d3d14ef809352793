//! Each pass of the optimiser, on a script that is meant for just that one. The random programs show
//! that the passes change no result, and these that they do their work at all.

use libtest_mimic::Trial;

use crate::support::*;

/// A name, a script, and texts that its optimised IR must have. It must not have those after a `!`.
const CASES: &[(&str, &str, &[&str])] = &[
    (
        "inline",
        "int twice(int n) { return 2 * n; } on tick { print(twice(random(9))); }",
        &["2 * ", "!call"],
    ),
    (
        "cold",
        "int twice(int n) { return 2 * n; } on space { print(twice(random(9))); }",
        &["call 1 twice"],
    ),
    (
        "fold",
        "int side = 4; int area = side * side; on tick { if (area > 3) print(area); }",
        &["@print(\"16\"", "!if"],
    ),
    (
        "receiver",
        "object A { member int n; void add() { n++; n++; } } on tick { A.add(); }",
        &[".n[%", "!.n[dereference"],
    ),
    (
        "devirtualise",
        "object default { int one() { return 1; } } object A; on tick { A.x = A.one(); }",
        &["!call", "!methods["],
    ),
    (
        "unroll",
        "int a[9]; on tick { for (int d = 0; d < 3; d++) a[3 * d] = d; }",
        &["a[6] = 2", "!while"],
    ),
    ("forward", "import text; string s; on tick { s = slice(s, 1, 2); }", &["s = @slice(s"]),
    (
        "scan",
        "circle c; circle all[50]; on tick { for (one in all) if (one.visible && one near c) c.x++; }",
        &["@first_hit"],
    ),
    (
        "scan_down",
        "int i; circle c; circle all[50]; on tick { for (i = 49; i >= 0; i--) if (c touches all[i]) all[i].x = 0; }",
        &["@last_hit"],
    ),
    (
        "mixed",
        "circle c[9]; animation a(circle s) { s.x++; } animation b(circle s) { s.animation_block = a; } on space { c[random(9)].animation_block = b; }",
        &["mixed.animations"],
    ),
    (
        "split",
        "int a[99]; on tick { int gap = random(9); for (int i = gap; i < 50; i += gap + 1) a[i] = 1; for (int j = gap - 9; j < 200; j += 3) a[j] = 2; }",
        &["< 99)", "a[%2] = 2"],
    ),
    (
        "lengths",
        "int a[]; on tick { for (int i = 0; i < length(a); i += 2) print(i); }",
        &["while %0 < %"],
    ),
    (
        "promote",
        "int i; int n; void f() { n = random(n); if (n) f(); } on tick { for (i = 0; i < 9; i++) f(); }",
        &["while %", "!while i"],
    ),
    ("hoist", "circle c; on tick { for (int i = 0; i < 9; i++) print(c.x * i); }", &["%1 = .x[1]"]),
    (
        "vectorise_ints",
        "int a[99]; int sum; on tick { for (int i = 1; i < 99; i++) if (a[i] > i) sum += a[i] / 3; }",
        &["sweep 8"],
    ),
    (
        "vectorise_objects",
        "animation a(circle s) { s.user_double += sin(s.x); if (s.y < 0) s.y = random(9); }",
        &["sweep 4"],
    ),
    (
        "vectorise_a_search",
        "int a[99]; int key(int i) { while (i < 99 && a[i] != 7) i++; return i; } on tick { print(key(0)); }",
        &["sweep 8"],
    ),
    (
        "vectorise_no_recurrence",
        "int a[99]; on tick { for (int i = 1; i < 99; i++) a[i] += a[i - 1]; }",
        &["!sweep"],
    ),
    ("select", "on tick { int n = random(9); if (n > 4) n -= 3; print(n); }", &["select(", "!if"]),
    (
        "ranges",
        "int a[9]; on tick { for (int i = 0; i < 8; i++) print(a[i + 1] + a[i % 4] + a[random(9)]); }",
        &["& 3", "!check"],
    ),
    (
        "ranges_of_a_list",
        "int a[]; on tick { for (int i = 0; i < length(a); i++) print(a[i]); }",
        &["!check"],
    ),
    (
        "ranges_keep_a_needed_check",
        "int a[8]; on tick { for (int i = 0; i < 8; i++) print(a[i + 1]); }",
        &["check("],
    ),
];

pub fn trials() -> Vec<Trial> {
    CASES
        .iter()
        .map(|(name, script, texts)| trial(format!("passes/{name}"), || check(script, texts)))
        .collect()
}

fn check(script: &str, texts: &[&str]) {
    let whole = Folder::with_script(script)
        .gplc("game.gpl --emit ir --error-format classic")
        .succeeded()
        .stdout;
    // The module that objects bring with them is left out.
    let blocks: Vec<_> = whole
        .split("\nblock ")
        .skip(1)
        .filter(|block| !block.contains("._is_awake") && !block.contains("@link"))
        .collect();
    let ir = blocks.concat();
    for text in texts {
        assert_eq!(
            ir.contains(text.trim_start_matches('!')),
            !text.starts_with('!'),
            "{text} in\n{ir}"
        );
    }
}
