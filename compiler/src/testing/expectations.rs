//! Reads what a test expects from its comments.

use gpl_runtime::spelling;

const KEYS: [&str; 11] = [
    "flags", "ticks", "keys", "input", "prints", "stdout", "stderr", "status", "pixel", "error",
    "rejected",
];

#[derive(Default)]
pub struct Expectations {
    pub flags: Vec<String>,
    pub keys: Vec<u8>,
    pub input: String,
    pub printed: Vec<String>,
    /// Whole lines of standard output, which must appear in this order.
    pub stdout: Vec<String>,
    pub stderr: String,
    pub status: i32,
    pub pixels: Vec<(u32, u32, String)>,
    /// The classic diagnostics of a script that is rejected.
    pub errors: String,
}

impl Expectations {
    pub fn read(script: &str) -> Result<Expectations, String> {
        let mut expected = Expectations::default();
        for (number, line) in (1..).zip(script.lines()) {
            for (key, value) in
                line.split("// ").skip(1).filter_map(|comment| comment.split_once(':'))
            {
                expected
                    .add(key, value.trim(), number)
                    .map_err(|problem| format!("line {number}: {problem}"))?;
            }
        }
        Ok(expected)
    }

    fn add(&mut self, key: &str, value: &str, line: usize) -> Result<(), String> {
        match key {
            "flags" => self.flags.extend(value.split_whitespace().map(String::from)),
            "ticks" => self.flags.extend(["--frames".into(), number::<u64>(value)?.to_string()]),
            "keys" => {
                // `^A` is the byte 1, as a terminal shows it.
                let mut bytes = value.bytes();
                while let Some(byte) = bytes.next() {
                    self.keys.push(if byte == b'^' {
                        bytes.next().map_or(byte, |letter| letter % 32)
                    } else {
                        byte
                    });
                }
            }
            "input" => self.input += &format!("{value}\n"),
            "prints" => self.printed.push(value.into()),
            "stdout" => self.stdout.push(value.into()),
            "stderr" => self.stderr += &format!("{value}\n"),
            "status" => self.status = number(value)?,
            "pixel" => match value.split_whitespace().collect::<Vec<_>>()[..] {
                [x, y, colour] => self.pixels.push((number(x)?, number(y)?, colour.to_lowercase())),
                _ => return Err("expected `// pixel: X Y RRGGBB`".into()),
            },
            "error" => self.errors += &format!("Semantic error on line {line}: {value}\n"),
            "rejected" => self.errors += &format!("{value}\n"),
            // A slip would otherwise make a test pass without checking.
            _ if let Some(meant) =
                spelling::nearest(key, KEYS).filter(|_| key.starts_with(char::is_lowercase)) =>
            {
                return Err(format!("did you mean `// {meant}:`?"));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.split('=').next() == Some(name))
    }

    /// Whether they say anything of how the game turns out.
    pub fn check_anything(&self) -> bool {
        let has_lines =
            !self.printed.is_empty() || !self.stdout.is_empty() || !self.pixels.is_empty();
        has_lines || !self.stderr.is_empty() || !self.errors.is_empty() || self.status != 0
    }
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("expected a whole number, found `{word}`"))
}
