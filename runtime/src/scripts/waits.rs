//! Finds a wait again in a function that has been edited.
//!
//! Waits that read exactly as they did are landmarks. Between two landmarks, the others are told apart
//! by what they call, and then by how alike they read. Where that leaves a doubt there is no answer,
//! since going on from the wrong place would repeat or skip part of the story.

use gpl_abi::frame_plan::Wait;
use rustc_hash::FxHashMap;

/// The position in `new` of the wait at this position in `old`.
pub fn find(old: &[Wait], new: &[Wait], position: usize) -> Option<usize> {
    old.get(position)?;
    let has_same_callees = callees(old).eq(callees(new));
    let mut landmarks = landmarks(old, new);
    if has_same_callees {
        // A `delay` is only a number, which an edit may well give to another.
        landmarks.retain(|(then, _)| !old[*then].callee.is_empty());
    }
    if !landmarks.is_sorted_by_key(|(_, now)| *now) {
        return None;
    }
    let passed = landmarks.partition_point(|(then, _)| *then < position);
    let (old_start, new_start) =
        landmarks[..passed].last().map_or((0, 0), |(then, now)| (then + 1, now + 1));
    let (old_end, new_end) = landmarks.get(passed).copied().unwrap_or((old.len(), new.len()));
    if old_end == position {
        return Some(new_end);
    }
    let found =
        find_between(&old[old_start..old_end], &new[new_start..new_end], position - old_start);
    found.map(|found| new_start + found)
}

fn callees(waits: &[Wait]) -> impl DoubleEndedIterator<Item = &str> {
    waits.iter().map(|wait| &*wait.callee)
}

/// The old and the new position of each wait that is in both just once, in the old order.
fn landmarks(old: &[Wait], new: &[Wait]) -> Vec<(usize, usize)> {
    let mut places = FxHashMap::<_, [Vec<usize>; 2]>::default();
    for (side, waits) in [old, new].into_iter().enumerate() {
        for (position, wait) in waits.iter().enumerate() {
            places.entry((&wait.callee, wait.words)).or_default()[side].push(position);
        }
    }
    let unique = places.into_values().filter(|[then, now]| then.len() == 1 && now.len() == 1);
    let mut landmarks: Vec<_> = unique.map(|[then, now]| (then[0], now[0])).collect();
    landmarks.sort_unstable();
    landmarks
}

fn find_between(old: &[Wait], new: &[Wait], position: usize) -> Option<usize> {
    // Unless some wait has been removed, those before and after it need their room.
    let earliest = room_for(callees(&old[..position]), callees(new));
    let latest = room_for(callees(&old[position + 1..]).rev(), callees(new).rev());
    let room = earliest.zip(latest).map(|(before, after)| before..new.len() - after);
    let calls_the_same = |candidate: &usize| new[*candidate].callee == old[position].callee;
    let mut candidates: Vec<_> = room.unwrap_or_default().filter(calls_the_same).collect();
    match candidates[..] {
        [only] => return Some(only),
        [] => candidates = (0..new.len()).filter(calls_the_same).collect(),
        _ => {}
    }
    let likeness = |candidate: &usize| percent_alike(&old[position], &new[*candidate]);
    let best = candidates.iter().map(likeness).max().filter(|best| *best >= 50)?;
    candidates.retain(|candidate| likeness(candidate) == best);
    (candidates.len() == 1).then(|| candidates[0])
}

/// How many of the new callees it takes to find all the old ones in order.
fn room_for<'a>(
    mut old: impl Iterator<Item = &'a str>,
    new: impl Iterator<Item = &'a str>,
) -> Option<usize> {
    let mut new = new.zip(1..);
    old.try_fold(0, |_, wanted| new.find(|(callee, _)| *callee == wanted).map(|(_, count)| count))
}

fn percent_alike(one: &Wait, other: &Wait) -> u32 {
    100 * (one.words & other.words).count_ones() / (one.words | other.words).count_ones().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each wait is its callee, a colon, and a letter for each of its words.
    fn found(old: &str, new: &str, position: usize) -> Option<usize> {
        let wait = |text: &str| {
            let (callee, words) = text.split_once(':').unwrap();
            Wait { callee: callee.into(), words: words.bytes().map(|word| 1 << (word % 64)).sum() }
        };
        let [old, new] = [old, new].map(|list| list.split(' ').map(wait).collect::<Vec<_>>());
        find(&old, &new, position)
    }

    #[test]
    fn a_wait_is_found_through_rewording_adding_and_removing() {
        assert_eq!(found("say:ab say:cd", "say:ef say:gh", 1), Some(1));
        assert_eq!(found(":a :b", ":b :c", 1), Some(1));
        assert_eq!(found("say:ab say:cd", "say:x say:ab walk:y say:cd", 1), Some(3));
        assert_eq!(found("say:ab say:cd say:ef", "say:cd say:ef", 1), Some(0));
        assert_eq!(found("say:abc", "say:xy say:abcd", 0), Some(1));
        assert_eq!(found(":a :a :a", ":a say:b :a :a", 1), Some(2));
    }

    #[test]
    fn a_wait_that_is_gone_moved_or_in_doubt_is_not() {
        assert_eq!(found("say:ab say:cd", "say:ab", 1), None);
        assert_eq!(found("say:ab say:cd", "say:cd say:ab", 0), None);
        assert_eq!(found("say:ab", "say:cd say:ef", 0), None);
        assert_eq!(found("say:ab say:cd", "say:ef", 1), None);
        assert_eq!(found("say:ab", "walk:ab", 0), None);
    }
}
