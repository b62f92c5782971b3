//! The words by which other statements ask for a solid's pieces.

use std::collections::HashSet;

use itertools::Itertools;

use crate::language::include::Definition;
use crate::language::range::Slots;
use crate::language::statement::Statement;

#[derive(Default)]
pub(super) struct Mentions {
    pub all: HashSet<String>,
    pub in_shown_twists: HashSet<String>,
    pub in_rules: HashSet<String>,
}

impl Mentions {
    pub(super) fn of(definition: &Definition) -> Self {
        let (mut mentions, mut own) = (Self::default(), HashSet::new());
        let names = |lists: &[Slots]| {
            lists.iter().flat_map(|it| it.names().take(100).map(String::from)).collect_vec()
        };
        for statement in definition.statements() {
            match statement {
                Statement::Color { list, .. }
                | Statement::IgnorePieces(list)
                | Statement::IgnoreTwist(list) => {
                    mentions.all.extend(names(&list.listed).into_iter().chain(names(&list.except)))
                }
                Statement::ShowTwist { list, .. } => {
                    mentions.in_shown_twists.extend(names(&list.listed))
                }
                Statement::Rule(rule) => mentions
                    .in_rules
                    .extend(rule.pieces().flat_map(|it| names(std::slice::from_ref(it)))),
                Statement::Orbit { name, slots, .. } => {
                    own.extend(names(slots).into_iter().chain([name.text().into()]))
                }
                _ => {}
            }
            match statement {
                Statement::Color { name, .. } | Statement::Rest { color: name, .. } => {
                    _ = own.insert(name.text().into())
                }
                Statement::Colors { shares, .. } => {
                    own.extend(shares.iter().map(|it| it.0.text().into()))
                }
                _ => {}
            }
        }
        mentions.all.extend(mentions.in_rules.iter().chain(&mentions.in_shown_twists).cloned());
        // The definition's own slots, orbits and colors come first.
        mentions.all.retain(|word| !own.contains(word));
        mentions
    }
}
