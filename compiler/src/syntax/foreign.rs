//! What gpl has in place of the words that people bring from other languages.

/// For a word that stands where a type or a statement should begin.
pub fn keyword_hint(word: &str) -> Option<String> {
    let instead = match word {
        "float" | "real" | "number" => "write `double` for a number with a fraction",
        "long" | "short" | "byte" | "unsigned" | "integer" => "write `int`, which has 32 bits",
        "boolean" => "write `bool`",
        "char" | "str" => "write `string`, even for one character",
        "var" | "let" | "local" | "auto" => {
            "begin a declaration with its type, as in `int score = 0;`"
        }
        "function" | "func" | "def" | "fn" => {
            "begin a function with the type that it returns, as in `void jump() { }`"
        }
        "elseif" | "elif" | "elsif" => "write `else if`",
        _ => return None,
    };
    Some(format!("gpl has no `{word}`; {instead}"))
}

/// For a name that is used as a value, but that nothing declares.
pub fn value_hint(word: &str) -> Option<String> {
    let is_none = matches!(word, "null" | "nil" | "NULL" | "nullptr" | "None" | "undefined");
    is_none.then(|| format!("gpl has no `{word}`; write `none` for a reference to no object"))
}
