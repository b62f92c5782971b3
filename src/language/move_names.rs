//! Finding the longest name of a move or a sequence that a text starts with.

use std::ops::Range;

use puzzengine_model::AMOUNT;
use rustc_hash::FxHashMap;

use super::syntax::usual_sign;

/// A trie of the names. State 0 is the empty prefix.
pub(super) struct MoveNames {
    next: FxHashMap<(u32, char), u32>,
    named: FxHashMap<u32, usize>,
}

/// A name at the start of a text.
pub(super) struct Spelled {
    /// Which of the names it is.
    pub index: usize,
    pub length: usize,
    /// The digits that stand for its [`AMOUNT`], if it has one.
    pub amount: Option<Range<usize>>,
}

impl MoveNames {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let (mut next, mut named) = (FxHashMap::default(), FxHashMap::default());
        for (index, name) in names.enumerate() {
            let end = name.chars().fold(0, |state, character| {
                let fresh = next.len() as u32 + 1;
                *next.entry((state, usual_sign(character))).or_insert(fresh)
            });
            named.insert(end, index);
        }
        Self { next, named }
    }

    pub(super) fn longest_prefix(&self, text: &str) -> Option<Spelled> {
        self.longest_from(0, text, 0, None)
    }

    fn longest_from(
        &self,
        mut state: u32,
        text: &str,
        mut length: usize,
        amount: Option<Range<usize>>,
    ) -> Option<Spelled> {
        let mut longest: Option<Spelled> = None;
        loop {
            let here = self.named.get(&state);
            let here = here.map(|&index| Spelled { index, length, amount: amount.clone() });
            let with_amount = self.next.get(&(state, AMOUNT)).and_then(|&after| {
                let end = length + text[length..].bytes().take_while(u8::is_ascii_digit).count();
                (end > length).then(|| self.longest_from(after, text, end, Some(length..end)))?
            });
            longest = [longest, with_amount, here].into_iter().flatten().max_by_key(|it| it.length);
            let next = text[length..].chars().next().filter(|&next| next != AMOUNT);
            let Some((next, &after)) =
                next.and_then(|it| Some((it, self.next.get(&(state, usual_sign(it)))?)))
            else {
                return longest;
            };
            (state, length) = (after, length + next.len_utf8());
        }
    }
}
