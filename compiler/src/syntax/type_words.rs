//! Tells the names of types from other names, and finds the words that declare and qualify types.
//!
//! `Room[string] rooms;` begins just as `room[name] = 1;` does, which is more than the parser can see past.
//! So this looks ahead for it: what reads as a type, with a name after it on the same line, is one.

use super::lexer::{Lexed, Token, type_word};
use crate::source::{Sources, Span};

/// A type that nests deeper is left for the parser to refuse, so that looking ahead stays quick.
const MAX_DEPTH: usize = 40;

pub fn mark<'a>(tokens: &mut [Lexed<'a>], sources: &'a Sources) {
    let mut marker = Marker { tokens, sources };
    let has_own_types = marker.mark_words();
    for position in 0..marker.tokens.len() {
        marker.mark_type(position, has_own_types);
    }
}

struct Marker<'t, 'a> {
    tokens: &'t mut [Lexed<'a>],
    sources: &'a Sources,
}

impl<'a> Marker<'_, 'a> {
    /// A semicolon stands in for what is outside the file, and for a mistake.
    fn token(&self, position: usize) -> Token<'a> {
        self.tokens
            .get(position)
            .and_then(|lexed| lexed.ok())
            .map_or(Token::Semicolon, |(_, token, _)| token)
    }

    fn set(&mut self, position: usize, new: Token<'a>) {
        if let Ok((_, token, _)) = &mut self.tokens[position] {
            *token = new;
        }
    }

    /// Returns whether the file can name any type but gpl's own. In one that cannot, two names in a row
    /// are the syntax error that they are to gpl.
    fn mark_words(&mut self) -> bool {
        use Token::*;
        let mut has_own_types = false;
        let mut open = Vec::new();
        for position in 0..self.tokens.len() {
            let token = self.word(position).unwrap_or(self.token(position));
            self.set(position, token);
            match token {
                OpenParenthesis => open.push(position),
                CloseParenthesis => {
                    let opener = open.pop().filter(|_| self.token(position + 1) == FatArrow);
                    opener.into_iter().for_each(|opener| self.set(opener, OpenParameters));
                }
                _ => {}
            }
            has_own_types |= matches!(token, Import | Struct | Enum | Class | Object)
                || self.is_generic(position);
        }
        has_own_types
    }

    fn is_generic(&self, position: usize) -> bool {
        use Token::*;
        let ahead = [0, 1, 2, 3, 4].map(|offset| self.token(position + offset));
        matches!(
            ahead,
            [
                Scalar(_) | Shape(_) | Void | Name(_) | CloseBracket | CloseParenthesis,
                Name(_),
                Less,
                Name(_),
                Greater | Comma
            ]
        )
    }

    /// What a word means where a plain name would be a syntax error.
    fn word(&self, position: usize) -> Option<Token<'a>> {
        use Token::*;
        let before = self.token(position.wrapping_sub(1));
        let begins_item = matches!(before, Semicolon | OpenBrace | CloseBrace);
        let next = self.token(position + 1);
        let begins_type = matches!(next, Scalar(_) | Shape(_) | Object | Void | Const | Name(_));
        Some(match (self.token(position), next, self.token(position + 2)) {
            (FatArrow, OpenBrace, _) => BlockArrow,
            (Void, OpenParenthesis, _) => NoResult,
            (Name("struct"), Name(_), OpenBrace) if begins_item => Struct,
            (Name("enum"), Name(_), OpenBrace) if begins_item => Enum,
            (Name("class"), Name(_), OpenBrace | Semicolon) if begins_item => Class,
            (Name("stored"), ..) if begins_item && begins_type => Stored,
            (Name("unsaved"), ..) if begins_item && begins_type => Unsaved,
            (Name("ref"), ..) if matches!(before, OpenParenthesis | Comma) && begins_type => Ref,
            (Name("spawn"), Name(_), OpenParenthesis) if before != EventWord => Spawn,
            (Name("start"), OpenBrace, _)
                if !matches!(
                    before,
                    Object | Class | Struct | Enum | Scene | EventWord | Name(_) | Arrow | Period
                ) =>
            {
                Start
            }
            _ => return Option::None,
        })
    }

    fn mark_type(&mut self, start: usize, has_own_types: bool) {
        use Token::*;
        let can_begin = matches!(
            self.token(start.wrapping_sub(1)),
            Semicolon
                | OpenBrace
                | CloseBrace
                | Colon
                | OpenParenthesis
                | OpenParameters
                | CloseParenthesis
                | Comma
                | Const
                | Member
                | Static
                | Ref
                | Stored
                | Unsaved
                | Else
                | String(_)
                | TemplateEnd
        );
        let is_known =
            !matches!(self.token(start), Name(word) if !has_own_types && type_word(word).is_none());
        let Some(end) = (can_begin && is_known).then(|| self.end_of_type(start, 0)).flatten()
        else {
            return;
        };
        // A call that lacks its semicolon reads as a type too, but then the next name is on another line.
        if matches!(self.token(start), Name(_)) && !self.is_name_on_same_line(end) {
            return;
        }
        for position in start..end {
            if let Name(word) = self.token(position) {
                self.set(position, type_word(word).unwrap_or(TypeName(word)));
            }
        }
    }

    fn is_name_on_same_line(&self, position: usize) -> bool {
        match (self.tokens[position - 1], self.tokens.get(position)) {
            (Ok((.., start)), Some(&Ok((end, Token::Name(_), _)))) => {
                !self.sources.slice(Span { start, end }).contains('\n')
            }
            _ => false,
        }
    }

    /// The position just past the type that starts here, if one does.
    fn end_of_type(&self, start: usize, depth: usize) -> Option<usize> {
        use Token::*;
        if depth == MAX_DEPTH
            || !matches!(self.token(start), Scalar(_) | Shape(_) | Object | NoResult | Name(_))
        {
            return Option::None;
        }
        let mut end = start + 1;
        loop {
            let closer = match self.token(end) {
                OpenBracket => CloseBracket,
                OpenParenthesis => CloseParenthesis,
                _ => return Some(end),
            };
            end += 1;
            while self.token(end) != closer {
                end = self.end_of_type(end, depth + 1)?;
                end += usize::from(self.token(end) == Comma);
            }
            end += 1;
        }
    }
}
