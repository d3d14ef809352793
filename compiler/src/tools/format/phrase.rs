//! Spaces the words of one statement or heading, and breaks it into lines if it is too long.

use super::words::Word;
use super::{INDENT, Line, WIDTH};
use crate::syntax::lexer::Token::{
    self, Ampersand, And, Bar, Builtin, Caret, CloseBrace, CloseBracket, CloseParenthesis, Colon,
    Comma, Double, Equal, Exit, Function, Greater, GreaterOrEqual, Int, Less, LessOrEqual, Minus,
    MinusMinus, Name, Not, NotEqual, Object, OpenBrace, OpenBracket, OpenParenthesis, Or, Percent,
    Period, Plus, PlusPlus, Print, Question, Semicolon, Shape, Slash, Star, String, Termination,
    Tilde,
};

struct Piece<'a> {
    text: &'a str,
    has_space: bool,
    /// How far in a line that starts here goes, from the phrase's own start.
    indent: usize,
    starts_line: bool,
    /// If a line may start here, how bad that would be.
    cost: Option<usize>,
}

pub fn lines(words: &[Word], indent: usize) -> Vec<Line> {
    let pieces = pieces(words);
    let mut lines = Vec::new();
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        let indent = if lines.is_empty() { indent } else { indent + first.indent };
        let (line, later) = rest.split_at(line_length(rest, WIDTH.saturating_sub(indent)));
        let texts =
            line[1..].iter().flat_map(|piece| [if piece.has_space { " " } else { "" }, piece.text]);
        let text = [first.text].into_iter().chain(texts).collect();
        lines.push(Line {
            indent,
            text,
            is_closed: line.last().is_some_and(|last| last.text.starts_with("//")),
        });
        rest = later;
    }
    lines
}

/// In pieces: all that there are if they fit, or else up to the best break, of which the latest wins.
fn line_length(pieces: &[Piece], room: usize) -> usize {
    let mut width = 0;
    let mut best = None::<(usize, usize)>;
    for (position, piece) in pieces.iter().enumerate() {
        if position > 0 && piece.starts_line {
            return position;
        }
        if let Some(cost) =
            piece.cost.filter(|cost| position > 0 && best.is_none_or(|(lowest, _)| *cost <= lowest))
        {
            best = Some((cost, position));
        }
        if !piece.text.starts_with("//") {
            width += piece.text.chars().count() + usize::from(position > 0 && piece.has_space);
        }
        if let Some((_, position)) = best.filter(|_| width > room) {
            return position;
        }
    }
    pieces.len()
}

fn pieces<'a>(words: &[Word<'a>]) -> Vec<Piece<'a>> {
    let mut depth = 0;
    let mut tables = 0;
    let mut is_after_prefix = false;
    let mut previous = None;
    let mut pieces = Vec::new();
    for (position, word) in words.iter().enumerate() {
        let next = words[position + 1..].iter().find_map(|word| word.token);
        let is_prefix = matches!(word.token, Some(Not | Tilde))
            || matches!(word.token, Some(Minus | MinusMinus)) && !previous.is_some_and(ends_value);
        let is_postfix = matches!(word.token, Some(PlusPlus | MinusMinus))
            && matches!(next, Some(Semicolon | CloseParenthesis));
        let is_label = word.token == Some(Colon) && next.is_none();
        depth -=
            usize::from(matches!(word.token, Some(CloseParenthesis | CloseBracket | CloseBrace)));
        tables -= usize::from(word.token == Some(CloseBrace));
        let before = position.checked_sub(1).map(|before| words[before]);
        let has_space = match (before.and_then(|before| before.token), word.token) {
            (Some(Minus | MinusMinus), Some(Minus | MinusMinus)) => true,
            (Some(before), Some(token)) => {
                !is_after_prefix && !is_postfix && !is_label && is_spaced(before, token)
            }
            (None, Some(token)) => !matches!(token, Comma | Semicolon | CloseParenthesis),
            (before, None) => before != Some(OpenParenthesis) || word.ends_line(),
        };
        // The rows of a table are the author's own.
        let is_in_table = tables > 0 || word.token == Some(CloseBrace);
        let starts_line = before.is_some_and(|before| before.ends_line())
            || word.breaks > 0 && (is_in_table || word.token.is_none());
        let cost = word.token.and_then(|token| {
            if previous == Some(Comma) {
                Some(0)
            } else {
                tightness(token).filter(|_| !is_prefix && !is_label)
            }
        });
        let indent = INDENT * if is_in_table { tables } else { 2 };
        pieces.push(Piece {
            text: word.text,
            has_space,
            indent,
            starts_line,
            cost: cost.map(|cost| 10 * depth + cost),
        });
        depth += usize::from(matches!(word.token, Some(OpenParenthesis | OpenBracket | OpenBrace)));
        tables += usize::from(word.token == Some(OpenBrace));
        previous = word.token.or(previous);
        is_after_prefix = is_prefix;
    }
    pieces
}

fn ends_value(token: Token) -> bool {
    matches!(
        token,
        Name(_)
            | Int(_)
            | Double(_)
            | String(_)
            | Token::None
            | CloseParenthesis
            | CloseBracket
            | Termination
    )
}

fn is_spaced(before: Token, token: Token) -> bool {
    let opens = matches!(before, OpenParenthesis | OpenBracket | OpenBrace | Period);
    let clings = matches!(
        token,
        CloseParenthesis | CloseBracket | CloseBrace | OpenBracket | Comma | Semicolon | Period
    );
    let is_called = matches!(
        before,
        Name(_) | Builtin(_) | Function(_) | Shape(_) | Object | Print | Exit | Termination
    );
    !(opens || clings || is_called && token == OpenParenthesis)
}

/// How tightly an operator binds, if it is one that a line may start with.
fn tightness(token: Token) -> Option<usize> {
    Some(match token {
        Question | Colon => 1,
        Or => 2,
        And => 3,
        Bar | Caret | Ampersand => 4,
        Equal | NotEqual | Less | Greater | LessOrEqual | GreaterOrEqual => 5,
        Plus | Minus => 6,
        Star | Slash | Percent => 7,
        _ => return None,
    })
}
