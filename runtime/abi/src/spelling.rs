//! Finds the word that a misspelt one was meant to be.

/// No real name is longer, and comparing two takes the square of their length.
const MAX_LENGTH: usize = 100;

/// The candidate within one slip per three letters, ignoring case. Ties go to the first by name.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowercase = word.to_lowercase();
    let allowed = (word.len() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| {
            word.len() <= MAX_LENGTH && candidate.len().abs_diff(word.len()) <= allowed
        })
        .map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate))
        .filter(|(distance, candidate)| *distance <= allowed && *candidate != word)
        .min()
        .map(|(_, candidate)| candidate)
}
