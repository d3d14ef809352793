//! Spaces the words of one statement or heading, and breaks it into lines if it is too long.

use std::borrow::Cow;

use super::words::{Word, through_braces};
use super::{INDENT, Line, WIDTH, inner_block};
use crate::syntax::lexer::Token::{
    self, Ampersand, And, Bar, BlockArrow, Builtin, Caret, CloseBrace, CloseBracket,
    CloseParenthesis, Colon, Comma, Double, Enum, Equal, Exit, Function, Greater, GreaterOrEqual,
    Int, Less, LessOrEqual, Minus, MinusMinus, Name, NoResult, Not, NotEqual, Object, OpenBrace,
    OpenBracket, OpenParameters, OpenParenthesis, Or, Percent, Period, Plus, PlusPlus, Print,
    Question, Scalar, Semicolon, Shape, Slash, Star, Start, String, Termination, Tilde, TypeName,
};

struct Piece<'a> {
    text: Cow<'a, str>,
    has_space: bool,
    /// How far in a line that starts here goes.
    indent: usize,
    starts_line: bool,
    /// If a line may start here, how bad that would be.
    cost: Option<usize>,
}

pub fn lines(words: &[Word], indent: usize) -> Vec<Line> {
    let pieces = Spacer::new(words, indent).pieces();
    let mut lines = Vec::new();
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        let indent = if lines.is_empty() { indent } else { first.indent };
        let (line, later) = rest.split_at(line_length(rest, WIDTH.saturating_sub(indent)));
        let texts = line[1..]
            .iter()
            .flat_map(|piece| [if piece.has_space { " " } else { "" }, &piece.text]);
        let text = [&*first.text].into_iter().chain(texts).collect();
        let is_closed = line.last().is_some_and(|last| last.text.starts_with("//"));
        lines.push(Line { indent, text, is_closed });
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

/// Goes through the words of a phrase, and makes a piece of each.
struct Spacer<'w, 'a> {
    words: &'w [Word<'a>],
    position: usize,
    indent: usize,
    /// For the phrase and for each open bracket, how many `?` have not had their `:`.
    questions: Vec<usize>,
    /// How many of the open brackets are braces.
    tables: usize,
    /// The last token, looking past any comments.
    previous: Option<Token<'a>>,
    is_after_prefix: bool,
}

impl<'w, 'a> Spacer<'w, 'a> {
    fn new(words: &'w [Word<'a>], indent: usize) -> Self {
        let questions = vec![0];
        Spacer {
            words,
            position: 0,
            indent,
            questions,
            tables: 0,
            previous: None,
            is_after_prefix: false,
        }
    }

    fn pieces(mut self) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        while let Some(word) = self.words.get(self.position) {
            match (self.previous, word.token) {
                (Some(Start | BlockArrow), Some(OpenBrace)) => pieces.extend(self.block()),
                _ => pieces.push(self.piece(word)),
            }
        }
        pieces
    }

    /// Each line of a block is one piece.
    fn block(&mut self) -> Vec<Piece<'a>> {
        let follows_comment = self.words[self.position - 1].ends_line();
        let words = &self.words[self.position..];
        let words = &words[..through_braces(words)];
        self.position += words.len();
        self.previous = Some(CloseBrace);
        let piece = |(number, line): (usize, Line)| Piece {
            text: line.text.into(),
            has_space: true,
            indent: line.indent,
            starts_line: number > 0 || follows_comment,
            cost: None,
        };
        let lines = inner_block(words, self.indent + INDENT * self.tables);
        lines.into_iter().enumerate().map(piece).collect()
    }

    fn piece(&mut self, word: &Word<'a>) -> Piece<'a> {
        let is_prefix = matches!(word.token, Some(Not | Tilde))
            || matches!(word.token, Some(Minus | MinusMinus))
                && !self.previous.is_some_and(ends_value);
        let is_suffix = self.is_suffix(word);
        if word.nesting() < 0 {
            self.questions.pop();
        }
        self.tables -= usize::from(word.token == Some(CloseBrace));
        let before = self.position.checked_sub(1).map(|before| self.words[before]);
        // The rows of a table are the author's own.
        let is_in_table = self.tables > 0 || word.token == Some(CloseBrace);
        let cost = word.token.and_then(|token| match self.previous {
            Some(Comma) => Some(0),
            _ => tightness(token).filter(|_| !is_prefix && !is_suffix),
        });
        let piece = Piece {
            text: word.text.into(),
            has_space: !is_suffix && self.has_space(before.and_then(|before| before.token), word),
            indent: self.indent + INDENT * if is_in_table { self.tables } else { 2 },
            starts_line: before.is_some_and(|before| before.ends_line())
                || word.breaks > 0 && (is_in_table || word.token.is_none()),
            cost: cost.map(|cost| 10 * self.questions.len() + cost),
        };
        self.questions.extend((word.nesting() > 0).then_some(0));
        self.tables += usize::from(word.token == Some(OpenBrace));
        self.previous = word.token.or(self.previous);
        self.is_after_prefix = is_prefix;
        self.position += 1;
        piece
    }

    /// Whether it is the `++` or `--` of a step, or the colon of a label or of a dictionary's key.
    fn is_suffix(&mut self, word: &Word) -> bool {
        let questions = self.questions.last_mut().expect("the brackets are balanced");
        match word.token {
            Some(Question) => *questions += 1,
            Some(Colon) if *questions > 0 => *questions -= 1,
            Some(Colon) => return true,
            Some(PlusPlus | MinusMinus) => {
                let next = self.words[self.position + 1..].iter().find_map(|word| word.token);
                return matches!(next, Some(Semicolon | CloseParenthesis));
            }
            _ => {}
        }
        false
    }

    fn has_space(&self, before: Option<Token>, word: &Word) -> bool {
        let is_enum = self.words[0].token == Some(Enum);
        match (before, word.token) {
            (Some(Minus | MinusMinus), Some(Minus | MinusMinus)) => true,
            (Some(OpenBrace), _) | (_, Some(CloseBrace)) if is_enum => true,
            (Some(before), Some(token)) => !self.is_after_prefix && is_spaced(before, token),
            (None, Some(token)) => !matches!(token, Comma | Semicolon | CloseParenthesis),
            (before, None) => before != Some(OpenParenthesis) || word.ends_line(),
        }
    }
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
    let opens =
        matches!(before, OpenParenthesis | OpenParameters | OpenBracket | OpenBrace | Period);
    let clings = matches!(
        token,
        CloseParenthesis | CloseBracket | CloseBrace | OpenBracket | Comma | Semicolon | Period
    );
    let is_type = matches!(before, Scalar(_) | Shape(_) | Object | NoResult | TypeName(_));
    let is_called = matches!(
        before,
        Name(_)
            | Builtin(_)
            | Function(_)
            | Print
            | Exit
            | Termination
            | CloseBracket
            | CloseParenthesis
    );
    !(opens || clings || (is_type || is_called) && token == OpenParenthesis)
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
