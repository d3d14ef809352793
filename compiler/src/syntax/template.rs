//! The text of a template such as `` `Score: {score}\n` ``, which unlike a plain string has escapes.

/// The bytes up to the next hole or the template's end, or else the offset of a bad escape.
pub fn text_length(rest: &str) -> Result<usize, usize> {
    let mut offset = 0;
    loop {
        offset += rest[offset..].find(['`', '{', '\\']).unwrap_or(rest.len() - offset);
        if !rest[offset..].starts_with('\\') {
            return Ok(offset);
        }
        offset += escape(&rest[offset..]).ok_or(offset)?.1;
    }
}

/// What text means that [`text_length`] has accepted. A line ends alike however the file was saved.
pub fn unescape(mut text: &str) -> String {
    let mut meant = String::new();
    while let Some(character) = text.chars().next() {
        let (character, length) = match character {
            '\r' if text.starts_with("\r\n") => ('\n', 2),
            '\\' => escape(text).expect("the lexer has checked the escapes"),
            _ => (character, character.len_utf8()),
        };
        meant.push(character);
        text = &text[length..];
    }
    meant
}

/// The character that the escape at the start stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    match text[1..].chars().next()? {
        'n' => Some(('\n', 2)),
        'r' => Some(('\r', 2)),
        't' => Some(('\t', 2)),
        itself @ ('\\' | '`' | '{' | '}' | '"' | '\'') => Some((itself, 2)),
        'u' => {
            let (digits, _) = text.strip_prefix("\\u{")?.split_once('}')?;
            Some((
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
                "\\u{}".len() + digits.len(),
            ))
        }
        _ => None,
    }
}
