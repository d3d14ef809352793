//! Random programs of tight loops, which reach the vectoriser, the range analysis and their kin.

use super::Generator;

const DECLARATIONS: &str = "
int window_width = 100; int window_height = 100; int i; int j; int n = 37; int k = 3; int t; int sum; int best; double u; double total;
int a[40]; int b[64]; int c[45]; double p[40]; double q[50]; int list[];
forward animation first(rectangle); forward animation second(rectangle); forward animation third(rectangle);
rectangle things[300]; rectangle wall(x = 40, w = 20, h = 100); rectangle chosen = things[17];
int limit(int value, int low, int high) { if (value < low) return low; if (value > high) return high; return value; }
initialization {
    for (i = 0; i < 40; i++) { a[i] = random(20) - 5; b[i] = random(1000) * random(3000000); c[i] = random(4); p[i] = random(900) / 7.0 - 20; q[i] = i; push(list, i % 7); }
    for (i = 0; i < 300; i++) { things[i].x = random(100); things[i].y = random(100); things[i].user_int = random(7) - 3; things[i].animation_block = i < 200 || i % 3 ? first : second; }
}
";

/// What the statements of a loop can use.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Arrays,
    /// Two array parameters, which may be the same.
    Function,
    Animation,
}

impl Generator {
    pub fn loop_program(&mut self) -> String {
        let mut text = DECLARATIONS.to_owned();
        text += &format!(
            "void work(int from[], int to[], int n) {{ int i; int t; {} }}\n",
            self.tight_loop(Setting::Function)
        );
        for name in ["first", "second", "third"] {
            text += &format!(
                "animation {name}(rectangle self) {{ {} }}\n",
                self.tight_body(Setting::Animation, 2)
            );
        }
        for _ in 0..4 {
            let [from, to] = [(); 2].map(|()| self.pick(&["a", "b", "list"]));
            let own = self.tight_loop(Setting::Arrays);
            let count = self.pick(&["n", "40", "n - k", "30", "70"]);
            text += &format!(
                "on tick {{ {own}\nprint(`{{i}} {{t}} {{u}} {{sum}} {{total}}`); work({from}, {to}, {count}); }}\n"
            );
        }
        text
    }

    fn tight_loop(&mut self, setting: Setting) -> String {
        let low = self.pick(&["0", "0", "1", "2", "k % 5", "-1"]);
        let high = self.pick(&["n", "n", "37", "38", "40", "length(list)", "43", "3"]);
        let body = self.tight_body(setting, 2);
        match self.random.u32(..8) {
            0 => format!("for (i = {high}; i > {low}; i--) {{ {body} }}"),
            1 => format!("for (int i = {high} - 1; i >= {low}; i -= 1) {{ {body} }}"),
            2 => format!(
                "i = {low}; while (i < {high} && {}) {{ {} i++; }}",
                self.tight_test(setting),
                body.replace("continue", "break")
            ),
            3 => format!("for (j = 0; j < 5; j++) for (i = j; i <= {high} - 2; i++) {{ {body} }}"),
            _ => format!("for (i = {low}; i < {high}; i++) {{ {body} }}"),
        }
    }

    fn tight_body(&mut self, setting: Setting, depth: u32) -> String {
        let start = if depth == 2 && self.random.bool() {
            format!("t = {};\n", self.tight_int(setting, 1))
        } else {
            String::new()
        };
        start
            + &(0..self.random.u32(1..4))
                .map(|_| self.tight_statement(setting, depth) + "\n")
                .collect::<String>()
    }

    fn tight_statement(&mut self, setting: Setting, depth: u32) -> String {
        let int = self.tight_int(setting, 2);
        let double = self.tight_double(setting, 2);
        match self.random.u32(..if depth == 0 { 11 } else { 17 }) {
            0..4 => {
                format!("{} {} {int};", self.element(setting), self.pick(&["=", "=", "+=", "-="]))
            }
            4 => format!("{0} = -{0};", self.element(setting)),
            5 | 6 => format!("{} = {double};", self.double_element(setting)),
            7 => format!("sum {} {int};", self.pick(&["+=", "-=", "= sum + 1 +"])),
            8 => format!("total {} {double};", self.pick(&["+=", "-="])),
            9 => format!("{{ int own = {int}; u = own / 2.0; {} = own; }}", self.element(setting)),
            10 if self.one_in(3) => format!(
                "for (int d = -1; d <= 1; d++) if (d != 0) sum += d * {};",
                self.element(setting).replace("[i", "[d + i")
            ),
            10 => format!("t = {int};"),
            11..13 => format!(
                "if ({}) {{ {} }}",
                self.tight_test(setting),
                self.tight_body(setting, depth - 1)
            ),
            13 => format!(
                "if ({}) {{ {} }} else {{ {} }}",
                self.tight_test(setting),
                self.tight_body(setting, depth - 1),
                self.tight_body(setting, depth - 1)
            ),
            14 => format!("if ({int} > best) best = {int} % 1000;"),
            _ => format!("if ({int} % 23 == 1) {{ {} }}", self.rarity(setting)),
        }
    }

    /// Something that a vector cannot do, or that changes what the loop counts on.
    fn rarity(&mut self, setting: Setting) -> &'static str {
        match setting {
            Setting::Animation => self.pick(&[
                "return;",
                "self.animation_block = third;",
                "self.animation_block = second;",
                "things[abs(self.x % 300)].animation_block = third;",
                "self.drawing_order = 1;",
                "wall.x++;",
                "destroy(chosen);",
                "print(self.x);",
            ]),
            _ => self.pick(&[
                "break;",
                "continue;",
                "print(i);",
                "k = random(6);",
                "n = 30 + random(9);",
                "a[7]++;",
                "if (length(list) < 60) push(list, 1);",
            ]),
        }
    }

    fn tight_index(&mut self) -> &'static str {
        self.pick(&[
            "i",
            "i",
            "i",
            "i",
            "i",
            "i",
            "i + 1",
            "i - 1",
            "i + k",
            "i + 9",
            "2 + i - j",
            "5",
            "i & 15",
            "i / 2",
            "i % 8",
        ])
    }

    fn element(&mut self, setting: Setting) -> String {
        match setting {
            Setting::Animation => {
                format!("self.{}", self.pick(&["x", "y", "user_int", "user_int2"]))
            }
            Setting::Function => {
                format!("{}[{}]", self.pick(&["from", "to", "to", "a"]), self.tight_index())
            }
            Setting::Arrays if self.one_in(6) => {
                format!("things[{}].{}", self.tight_index(), self.pick(&["x", "user_int"]))
            }
            Setting::Arrays => {
                format!("{}[{}]", self.pick(&["a", "b", "c", "list"]), self.tight_index())
            }
        }
    }

    fn double_element(&mut self, setting: Setting) -> String {
        match setting {
            Setting::Animation => format!("self.{}", self.pick(&["user_double", "rotation"])),
            _ => format!("{}[{}]", self.pick(&["p", "q"]), self.tight_index()),
        }
    }

    fn tight_test(&mut self, setting: Setting) -> String {
        let comparison = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.random.u32(..8) {
            0 => format!(
                "({} {} {})",
                self.tight_test(setting),
                self.pick(&["&&", "||"]),
                self.tight_int(setting, 0)
            ),
            1 => format!(
                "({} {comparison} {})",
                self.tight_double(setting, 1),
                self.tight_double(setting, 0)
            ),
            2 if setting == Setting::Animation => format!(
                "(self {} {})",
                self.pick(&["touches", "near"]),
                self.pick(&["wall", "chosen", "things[150]"])
            ),
            _ => format!(
                "({} {comparison} {})",
                self.tight_int(setting, 1),
                self.tight_int(setting, 0)
            ),
        }
    }

    fn tight_int(&mut self, setting: Setting, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 6 } else { 15 }) {
            0 => self.pick(&["0", "1", "3", "20", "2147483647", "(-2147483647 - 1)"]).into(),
            1 => self.pick(&["i", "i", "k", "j", "t", "wall.x", "chosen.y"]).into(),
            2..6 => self.element(setting),
            6..9 => format!(
                "({} {} {})",
                self.tight_int(setting, inner),
                self.pick(&["+", "-", "*", "&", "|", "^"]),
                self.tight_int(setting, inner)
            ),
            9 | 10 => format!(
                "({} {} {})",
                self.tight_int(setting, inner),
                self.pick(&["/", "%", "<<", ">>"]),
                self.pick(&["2", "3", "7", "16", "1000", "2147483647", "k", "33"])
            ),
            11 => format!(
                "{}({})",
                self.pick(&["abs", "-", "!", "~"]),
                self.tight_int(setting, inner)
            ),
            12 => format!("floor({})", self.tight_double(setting, inner)),
            13 if self.random.bool() => {
                format!("limit({}, -3, 50)", self.tight_int(setting, inner))
            }
            13 => self.tight_test(setting),
            _ => format!(
                "({} ? {} : {})",
                self.tight_test(setting),
                self.tight_int(setting, inner),
                self.tight_int(setting, 0)
            ),
        }
    }

    fn tight_double(&mut self, setting: Setting, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 9 }) {
            0 => self.pick(&["0.0", "0.1", "90.0", "3000000000.5"]).into(),
            1..4 => self.double_element(setting),
            4..7 => format!(
                "({} {} {})",
                self.tight_double(setting, inner),
                self.pick(&["+", "-", "*", "/"]),
                self.tight_double(setting, inner)
            ),
            7 => format!(
                "{}({})",
                self.pick(&["sin", "cos", "sqrt", "abs", "-"]),
                self.tight_double(setting, inner)
            ),
            _ => format!("(0.5 * {})", self.tight_int(setting, inner)),
        }
    }
}
