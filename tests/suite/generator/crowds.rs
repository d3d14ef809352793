//! Programs as authors write them: spawned objects in lists and classes, methods, words and local arrays.
//!
//! They aim at what rests on knowing a body's effects. So a loop is often changed, left or emptied from
//! within, by its own statements or by a function that it calls.

use fastrand::Rng;

const PRELUDE: &str = r#"import text;
import lists;
member double px; member double vx; member int hp; member string state; member object mate;
member int[] trail;
struct Note { int size; string word; }
object Unit { hp = 3; int power() { return hp + 1; } void act() { px += vx; if (hp < 0) destroy(this); } }
object Scout { class = Unit; state = "wandering"; int power() { return super.power() * 2; } }
object crowd[]; object others[]; rectangle walls[12];
int numbers[] = {3, 1, 4, 1, 5}; int grid[4][5]; Note[] notes; int[string] tally;
const int STEPS[] = {1, 0, -1}; const int AROUND[] = {1, 4, 0, -1, 2, 3, 5, -2};
string words[] = {"", "a", "seven77", "eight888", "café", "naïveté and more", "wandering", "日本語"};
string line = "ab"; int total; double sum; int fuel = 400; int budget; int flag;
object born(int kind) {
    object unit = spawn(kind % 7 == 6 ? Scout : Unit);
    unit.x = random(90); unit.y = random(60); unit.px = random(50) / 4.0; unit.vx = random(9) - 4;
    if (length(crowd) > 0) unit.mate = crowd[random(length(crowd))];
    return unit;
}
int meets(object a, object b) { if (b == none || a == b) return false; return a touches b; }
int is_weak(object a) { if (a.hp < 2) return true; if (a.px > 9) return false; return a.x < 40; }
void grow(int items[], int value) { if (length(items) < 40) push(items, value); }
int first_of(int items[]) { return length(items) > 0 ? items[0] : -1; }
int[] below(int limit) { int[] found; for (item in numbers) if (item < limit) push(found, item); return found; }
int[] either(int limit) { int[] odd = below(limit); int[] even = {limit}; if (limit & 1) return odd; return even; }
Note[] noted(int count) { Note[] made; for (int i = 0; i < count % 5; i++) push(made, Note(i, words[i + 3])); return made; }
string rename(string old) { line = words[random(8)] + "!"; return old + line; }
animation drift(object self) { self.x += 1; if (self.x % 13 == 0) destroy(self); }
"#;

/// In all of these, `$name` stands for one of the choices of that name.
const CHOICES: &[(&str, &[&str])] = &[
    ("list", &["crowd", "crowd", "others"]),
    ("group", &["crowd", "crowd", "others", "Unit", "Unit", "Scout"]),
    ("who", &["a", "a", "b", "b", "b.mate", "crowd[k]"]),
    (
        "int",
        &[
            "k",
            "n",
            "2",
            "-1",
            "total % 9",
            "$who.hp",
            "$who.x",
            "$who.power()",
            "length($list)",
            "numbers[k]",
            "grid[k][n]",
            "own[n]",
            "STEPS[k]",
            "code_at($word, k)",
            "length($word)",
            "first_of(numbers)",
            "first_of(below(k + 3))",
            "find($word, char_at($word, n), k)",
            "tally[$word]",
        ],
    ),
    (
        "word",
        &[
            "line",
            "word",
            "words[k]",
            "words[n & 7]",
            "$who.state",
            "\"é\"",
            "\"wandering\"",
            "char_at(line, k)",
            "slice($word, n, k + 6)",
            "from_code(96 + k)",
            "slice(word, 0, k) + char_at(line, n) + slice($word, k + 1)",
            "(flag ? line : word + n)",
            "rename(line)",
            "rename($who.state)",
        ],
    ),
    (
        "hit",
        &[
            "a touches b",
            "b touches a",
            "a near b",
            "meets(a, b)",
            "b != a && a touches b",
            "b.hp > 0 && a touches b",
            "a touches b && $test",
            "!flag && a touches b",
            "a.hp > 0 && a touches b",
        ],
    ),
    (
        "test",
        &[
            "$int < $int",
            "$word == $word",
            "$word < $word",
            "is_weak($who)",
            "!is_weak(b) || $int > 3",
            "b == a",
            "$who != none",
            "b.mate != none && b.mate.hp > 1",
            "k >= 0 && k < 4 && grid[k][n] == 0",
            "n < length(numbers) && numbers[n] > 2",
            "random(6) == 0",
            "flag",
            "a touches b",
        ],
    ),
    ("leave", &["break;", "continue;", "return total;"]),
    (
        "change",
        &[
            "total += $int;",
            "sum += $who.px;",
            "n = $int % 6;",
            "flag = $test;",
            "$who.hp--;",
            "$who.x = random(90);",
            "$who.y += 7;",
            "$who.w = 3 + n;",
            "b.act();",
            "if (random(4) == 0) destroy($who);",
            "b.mate = a;",
            "remove($list, b);",
            "if (length($list) > 9) remove($list, k);",
            "if (length(crowd) < 50) push(crowd, born(k));",
            "if (length(others) < 50) push(others, born(k));",
            "if (length(others) < 50) push(others, $who);",
            "crowd[k] = a;",
            "if (random(30) == 0) others = crowd;",
            "if (random(40) == 0) $who.class = Scout;",
            "if (random(9) == 0) b.animation_block = drift;",
            "grow(numbers, $int);",
            "grow(b.trail, k);",
            "numbers[k] = $int;",
            "if (length(numbers) > 4) remove(numbers, 0);",
            "grid[n][k] += numbers[n];",
            "own[k] += own[n] + 1;",
            "tally[$word] += 1;",
            "word = $word;",
            "word += $word; word = slice(word, 0, 30);",
            "line = slice($word + line, 0, 20);",
            "$who.state = $word;",
            "$who.state += \"x\";",
            "word += words[k] + \" \"; word = slice(word, n, 40);",
            "if (length(below(k)) > 1) numbers = either(n + 6);",
            "words[k] = slice($word + k, 0, 12);",
            "if (length(notes) < 20) push(notes, Note($int, $word));",
            "total += helper($who, n);",
            "print($word + $int);",
            "switch ($word) { case \"a\", \"wandering\": total++; case \"eight888\": total += 2; default: total--; }",
        ],
    ),
    (
        "step",
        &[
            "$change",
            "$change",
            "$change $change",
            "if ($test) { $change }",
            "if ($test) { $change } else { $change }",
            "if ($test) $leave",
            "if ($test) { $change $leave }",
        ],
    ),
    (
        "guard",
        &[
            "",
            "",
            "",
            "if (b == a) continue;",
            "if (b.hp < 2) continue;",
            "if (flag) break;",
            "int far = b.x - a.x; if (far > 30) continue;",
        ],
    ),
    (
        "sum",
        &[
            "b.px += b.vx / 2;",
            "{ double d = a.px - b.px; a.vx -= d / 64; b.vx += d / 64; }",
            "if (b.px > a.px) sum += b.px;",
            "a.hp += b.hp & 1;",
            "total += b.power();",
            "b.act();",
            "if (b == a) continue; if (abs(b.px - a.px) < 3) { sum -= b.vx; total++; }",
            "b.x = (b.x + 3) % 90;",
            "numbers[n] += b.y;",
            "if (b.hp > 9) break;",
            "a.px += b.px / 1024; sum += a.px;",
        ],
    ),
    (
        "over",
        &[
            "for (b in $group) {",
            "for (b in $group) {",
            "for (k = n; k < length(crowd) && total != 7; k++) { object b = crowd[k];",
            "for (k = length(others) - 1; k >= 0; k--) { object b = others[k];",
        ],
    ),
    (
        "loop",
        &[
            "$over $guard if ($hit) { $step $step } }",
            "$over $guard if (!($hit)) continue; $step }",
            "$over $sum }",
            "$over $sum $sum }",
            "$over $step $step }",
            "for (int j = 0; j < 30; j++) if (a touches $list[j]) { total += j; $step }",
            "for (wall in walls) { if (flag) continue; if (a near wall) { wall.x += 5; $step } }",
            "for (item in numbers) { total += item; $step $step }",
            "for (item in b.trail) { $step total += item; }",
            "for (note in notes) { $step total += note.size; word = note.word; }",
            "for (int j = n - 1; j <= n + 1; j++) { total += grid[j][k]; $step }",
            "for (int j = k; j < n + 3; j++) { own[j] += numbers[j - 1] + grid[n][j]; $step }",
            "for (int j = 4; j >= n; j--) { total += own[j] * a.hp; $change }",
            "for (letter in $word) { word = letter; $step }",
            "for (d in STEPS) { n = k + d; $step }",
            "for (d in AROUND) { total += own[d]; if ($test) $leave }",
            "for (item in below(n + 4)) { $step total += item + length(either(k)); }",
            "for (item in either(n)) { $step total += item; }",
            "for (note in noted(k + n)) { word = note.word; $step total += length(noted(note.size)); }",
            "for (part in split($word, \"a\")) { word = part; $step }",
            "for (k = 0; k < 6 && numbers[k] > 0; k++) { $step }",
            "sort(numbers, (one, other) => one % 7 - other % 7); total += numbers[0];",
        ],
    ),
];

const LOCALS: &str = "object b = a.mate; int k = random(4); int own[5]; string word = line;";

pub fn program(seed: u64) -> String {
    let count = 10 + seed % 31;
    let template = format!(
        "{PRELUDE}
int helper(object a, int n) {{ fuel--; if (fuel < 0 || a == none) return 1; {LOCALS} $loop return own[1] + length(word); }}
int turn(object a, int n) {{ {LOCALS} $loop\n $loop\n $loop\n return own[2] + length(word); }}
initialization {{
    for (int i = 0; i < {count}; i++) push(crowd, born(i * {}));
    for (int i = 0; i < 12; i++) {{ walls[i].x = i * 9; push(others, born(i)); }}
}}
on tick {{
    budget = 12;
    for (a in $group) {{ budget--; if (budget < 0) break; total = total % 1000 + turn(a, budget % 4); }}
    for (unit in Unit) total += unit.x + unit.hp + length(unit.state);
    print(`{{total}} {{sum}} {{line}} {{length(crowd)}} {{length(numbers)}}`);
}}\n",
        seed % 2
    );
    expand(&template, &mut Rng::with_seed(seed), 0)
}

fn expand(template: &str, random: &mut Rng, depth: u32) -> String {
    const MAX_DEPTH: u32 = 7;
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, choices) =
            CHOICES.iter().find(|(name, _)| part.starts_with(name)).expect("there is such a name");
        let choice = choices[if depth < MAX_DEPTH { random.usize(..choices.len()) } else { 0 }];
        text += &expand(choice, random, depth + 1);
        text += &part[name.len()..];
    }
    text
}
