//! Reads what a test script expects from its comments.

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
    pub fn read(script: &str) -> Expectations {
        let mut expected = Expectations::default();
        for (number, line) in (1..).zip(script.lines()) {
            for (key, value) in
                line.split("// ").skip(1).filter_map(|comment| comment.split_once(':'))
            {
                expected.add(key, value.trim(), number);
            }
        }
        expected
    }

    fn add(&mut self, key: &str, value: &str, line: usize) {
        match key {
            "flags" => self.flags.extend(value.split(' ').map(String::from)),
            "keys" => {
                // `^A` is the byte 1, as a terminal shows it.
                let mut bytes = value.bytes();
                while let Some(byte) = bytes.next() {
                    self.keys.push(if byte == b'^' { bytes.next().unwrap() - b'@' } else { byte });
                }
            }
            "input" => self.input += &format!("{value}\n"),
            "prints" => self.printed.push(value.into()),
            "stdout" => self.stdout.push(value.into()),
            "stderr" => self.stderr += &format!("{value}\n"),
            "status" => self.status = value.parse().unwrap(),
            "pixel" => {
                let [x, y, colour] = value.split(' ').collect::<Vec<_>>()[..] else {
                    panic!("bad pixel {value}")
                };
                self.pixels.push((x.parse().unwrap(), y.parse().unwrap(), colour.into()));
            }
            "error" => self.errors += &format!("Semantic error on line {line}: {value}\n"),
            "rejected" => self.errors += &format!("{value}\n"),
            _ => assert!(
                key.contains(' ') || key.starts_with(char::is_uppercase),
                "what is `{key}:`?"
            ),
        }
    }
}
