//! The two operators that test whether objects collide.

/// Which of the two operators is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Touches,
    Near,
}
