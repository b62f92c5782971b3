//! Names for the orbits and slots, since the formats only number the slots.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::Orbit;

use super::sets::Sets;
use crate::interop::names::{make_distinct, respell};
use crate::language::Span;
use crate::language::limits::MAX_NAME;

/// Leaves room for the number of a slot or a color.
const LONGEST_ORBIT_NAME: usize = 64;

fn is_letter_or_digit(character: char) -> bool {
    character.is_alphabetic() || character.is_ascii_digit()
}

fn is_reserved(name: &str) -> bool {
    matches!(name, "" | "rest" | "except" | "for" | "if")
}

/// The orbits and the slots' names. A comment that names a set's slots is used up.
pub(super) fn name_slots(
    sets: &Sets,
    first: i64,
    comments: &mut Vec<Span>,
) -> (Vec<Orbit>, Vec<String>) {
    let names = sets.list.iter().map(|set| {
        let name = respell(&set.name, is_letter_or_digit);
        name[..name.floor_char_boundary(LONGEST_ORBIT_NAME)].to_owned()
    });
    let names = make_distinct(names.collect(), is_reserved);
    let mut given = names_in_comments(sets, comments);
    let slot_names = sets.list.iter().zip(stems(&names)).flat_map(|(set, stem)| {
        let numbered =
            || (first..).take(set.slots.len()).map(|nth| format!("{stem}{nth}")).collect();
        given.remove(&set.slots.start).unwrap_or_else(numbered)
    });
    let slot_names = make_distinct(slot_names.collect(), is_reserved);
    let orbits = sets.list.iter().zip(names).map(|(set, name)| Orbit {
        name,
        twists: set.twists,
        slot_range: set.slots.clone(),
    });
    (orbits.collect(), slot_names)
}

/// For each name, its shortest start that no other has, in lower case: `co`, `ce` and `e`.
fn stems(names: &[String]) -> Vec<String> {
    let names = names.iter().map(|name| name.to_ascii_lowercase()).collect_vec();
    fn starts(name: &str) -> impl Iterator<Item = &str> {
        name.char_indices().map(|(at, character)| &name[..at + character.len_utf8()])
    }
    let sharers = names.iter().flat_map(|name| starts(name)).counts();
    let stem = |name: &String| {
        let stem = starts(name).find(|start| sharers[start] == 1).unwrap_or(name);
        if stem.ends_with(|c: char| c.is_ascii_digit()) { format!("{name}_") } else { stem.into() }
    };
    names.iter().map(stem).collect()
}

/// By each set's first slot, the names from a comment such as `# Corners: URF UFL ULB UBR`.
fn names_in_comments(sets: &Sets, comments: &mut Vec<Span>) -> HashMap<usize, Vec<String>> {
    let by_name: HashMap<_, _> = sets.list.iter().map(|it| (it.name.to_lowercase(), it)).collect();
    let (mut given, mut taken) = (HashMap::new(), HashSet::<String>::new());
    comments.retain(|comment| {
        let words = comment.text()[1..].split(|c: char| c.is_whitespace() || ",;".contains(c));
        let mut words = words.filter(|word| !word.is_empty());
        let heading = words.next().unwrap_or_default().to_lowercase();
        let (name, names) = (heading.trim_end_matches(':'), words.map(String::from).collect_vec());
        let is_free = |name: &String| {
            name.chars().all(|c| c == '_' || is_letter_or_digit(c))
                && name.len() < MAX_NAME
                && !taken.contains(name)
        };
        // With no colon, words in lower case are more likely a sentence.
        let is_list = name != heading || names.iter().all(|it| it.starts_with(char::is_uppercase));
        let set = by_name.get(name).filter(|set| {
            is_list && set.slots.len() == names.len() && !given.contains_key(&set.slots.start)
        });
        let Some(set) = set.filter(|_| names.iter().all(is_free) && names.iter().all_unique())
        else {
            return true;
        };
        taken.extend(names.iter().cloned());
        given.insert(set.slots.start, names);
        false
    });
    given
}
