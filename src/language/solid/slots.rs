//! Which of a solid's pieces get slots, in which orbits, and where their twists start.

use std::collections::HashSet;

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;

use super::names::{faces_in, named_faces};
use super::{Solid, words};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::include::Definition;
use crate::language::range::Slots;
use crate::language::source::Span;
use crate::language::statement::Statement;
use crate::language::suggest::suggest;
use crate::solids::Sort;

/// What becomes of one class of pieces.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    /// An `orbit` statement lists them, with so many twists.
    Declared(usize),
    /// They get an orbit of this name, with so many twists.
    Made(String, usize),
    /// No move changes them, and they have no slots.
    Frame,
    Omitted,
}

impl Solid {
    /// Gives each class its role and each piece its attitude. Returns the orbits that are to be added.
    pub(super) fn assign_slots(
        &mut self,
        definition: &Definition,
        omitted: &[&Span],
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Statement>> {
        let classes = 0..self.mechanism.classes.len();
        self.attitudes =
            (0..self.mechanism.pieces.len()).map(|it| self.attitude(it, None)).collect();
        let mut roles = vec![None; classes.len()];
        for statement in definition.statements() {
            if let Statement::Orbit { name, twists, slots } = statement
                && (self.only_draws || name.same_source(&self.span))
            {
                let twists = twists.as_ref().map_or(1, |it| it.0 as usize);
                diagnostics.accept(self.adopt((name, twists), slots, &mut roles))?;
            }
        }
        let sorts = &self.names.sorts;
        let is_frame = |class: usize| {
            self.is_still(class) && (self.rotations.is_empty() || self.are_axles(class))
        };
        let is_named = |class: usize, words: &HashSet<String>| {
            let mut names = self.mechanism.classes[class].pieces().map(|it| &self.names.pieces[it]);
            !words.is_empty()
                && (words.contains(sorts[class]) || names.any(|it| words.contains(it)))
        };
        let has_slots = |&class: &usize| {
            roles[class].is_none()
                && !self.only_draws
                && (!is_frame(class) || is_named(class, &self.mentions.all))
        };
        // The frame's class comes last, so the other names do not depend on whether it has slots.
        let numbered = classes.clone().filter(has_slots).lean_sorted_by_key(|&it| is_frame(it));
        let by_sort = numbered.into_group_map_by(|&class| sorts[class]);
        for alike in by_sort.values() {
            for (nth, &class) in alike.iter().enumerate() {
                let number = if alike.len() > 1 { (nth + 1).to_string() } else { String::new() };
                let (name, each) =
                    (sorts[class].to_owned() + &number, &self.mechanism.classes[class]);
                let shown = &self.mentions.in_shown_twists;
                let is_shown = shown.contains(&name) || is_named(class, shown);
                let twists = if is_shown { each.twists.len() } else { each.visible_twists() };
                roles[class] = Some(Role::Made(name, twists));
            }
        }
        self.roles = roles.into_iter().map(|role| role.unwrap_or(Role::Frame)).collect();
        omitted.iter().try_for_each(|word| diagnostics.accept(self.omit(word)))?;
        if self.roles.iter().all(|role| matches!(role, Role::Frame | Role::Omitted))
            && !self.only_draws
        {
            let error = Diagnostic::error(
                omitted.last().unwrap_or(&&self.span),
                "no piece is left that a move changes",
            );
            diagnostics.push(error.with_hint("omit less, or list other moves"));
            return None;
        }
        Some(classes.filter_map(|class| self.orbit_statement(class)).collect())
    }

    /// The first sticker lies on `first` if it can, and else on the face of least rank.
    fn attitude(&self, piece: usize, first: Option<usize>) -> usize {
        let class = &self.mechanism.classes[self.mechanism.pieces[piece].class];
        let order = |&attitude: &usize| {
            let face = self.mechanism.symmetry.faces[attitude][class.faces[0]];
            (Some(face) != first, self.mechanism.body.faces[face].rank)
        };
        class.images.iter().positions(|&it| it == piece).min_by_key(order).unwrap_or(0)
    }

    /// Takes an orbit's names, order and twists for the pieces that its `slots` spell, if they do.
    fn adopt(
        &mut self,
        (orbit, twists): (&Span, usize),
        slots: &[Slots],
        roles: &mut [Option<Role>],
    ) -> Result<(), Diagnostic> {
        let (body, mut found, mut unknown) = (&self.mechanism.body, Vec::new(), None);
        for (name, at) in
            slots.iter().flat_map(|it| it.names().map(|name| (name, &it.span))).take(1000)
        {
            match self.names.find(body, &name) {
                Some(piece) => found.push((piece, name.into_owned(), at)),
                None => _ = unknown.get_or_insert((name, at)),
            }
        }
        let Some(nth) = found.first().map(|it| self.mechanism.pieces[it.0].class) else {
            return Ok(());
        };
        if !self.only_draws {
            let class = &self.mechanism.classes[nth];
            let stray = found.iter().find(|it| self.mechanism.pieces[it.0].class != nth);
            let stray = unknown.map(|(_, at)| at).or(stray.map(|it| it.2));
            let all = class.pieces().map(|piece| self.names.pieces[piece].as_str());
            let fault = match all
                .clone()
                .zip(class.pieces())
                .find(|it| found.iter().all(|own| own.0 != it.1))
            {
                _ if let Some(at) = stray => {
                    Some((at, format!("`{at}` is no piece like `{}`", found[0].1)))
                }
                Some((name, _)) => {
                    Some((orbit, format!("orbit `{orbit}` lacks the piece `{name}`")))
                }
                None if found.len() > all.clone().count() || roles[nth].is_some() => {
                    Some((orbit, format!("orbit `{orbit}` names a piece a second time")))
                }
                None => None,
            };
            if let Some((at, message)) = fault {
                let hint = format!(
                    "list each of these once, spelled from any face: {}",
                    { all }.join(" ")
                );
                return Err(Diagnostic::error(at, message).with_hint(hint));
            }
        }
        for (piece, name, _) in found {
            let first = faces_in(body, &name).next();
            let first = body.faces.iter().position(|face| Some(face.name.as_str()) == first);
            let is_spelled = self.names.pieces[piece].len() > 1;
            self.attitudes[piece] = self.attitude(piece, first.filter(|_| is_spelled));
            roles[self.mechanism.pieces[piece].class] = Some(Role::Declared(twists));
            self.names.pieces[piece] = name;
        }
        let class = &self.mechanism.classes[nth];
        let (full, is_plain) = (class.twists.len(), class.visible_twists() == 1);
        if twists == full || twists == 1 && (is_plain || self.untwist(nth)) || self.only_draws {
            return Ok(());
        }
        let error =
            Diagnostic::error(orbit, format!("these pieces have {full} twists, and not {twists}"));
        Err(error.with_hint(format!("write `twist {full}`; `ignore twist {orbit}` hides it")))
    }

    /// Chooses attitudes in which nothing twists the pieces of `class`, if there are such.
    fn untwist(&mut self, class: usize) -> bool {
        let (mechanism, mut attitudes, mut seen) =
            (&self.mechanism, self.attitudes.clone(), HashSet::new());
        for start in mechanism.classes[class].pieces() {
            let mut waiting = Vec::from_iter(seen.insert(start).then_some(start));
            while let Some(piece) = waiting.pop() {
                let turns = self.turns.iter().filter(|turn| mechanism.within(&turn.block)(piece));
                for rotation in
                    turns.map(|it| it.rotation).chain(self.rotations.iter().map(|it| it.1))
                {
                    let (to, twist) = mechanism.arrival(piece, rotation, &attitudes);
                    if seen.insert(to) {
                        attitudes[to] = mechanism.symmetry.then(attitudes[piece], rotation);
                        waiting.push(to);
                    } else if twist != 0 {
                        return false;
                    }
                }
            }
        }
        self.attitudes = attitudes;
        true
    }

    /// Whether no move changes the look of the pieces of `class`.
    pub(super) fn is_still(&self, class: usize) -> bool {
        let class = &self.mechanism.classes[class];
        self.turns.iter().all(|turn| {
            let is_within = self.mechanism.within(&turn.block);
            class.images.iter().filter(|&&piece| is_within(piece)).all(|&piece| {
                let (to, twist) = self.mechanism.arrival(piece, turn.rotation, &self.attitudes);
                to == piece && (twist == 0 || class.visible_twists() == 1)
            })
        })
    }

    /// Whether `class` is the centers of all faces, and each of those turns.
    fn are_axles(&self, class: usize) -> bool {
        let (body, class) = (&self.mechanism.body, &self.mechanism.classes[class]);
        let turning = self.turns.iter().map(|turn| turn.block.grip);
        let faces = turning.filter(|&grip| body.grips[grip].sort == Sort::Face).unique().count();
        class.faces.len() == 1
            && class.twists.len() > 1
            && [class.pieces().count(), faces] == [body.faces.len(); 2]
    }

    fn omit(&mut self, word: &Span) -> Result<(), Diagnostic> {
        let is_meant = |&class: &usize| match &self.roles[class] {
            Role::Declared(_) => false,
            Role::Made(name, _) if name == word.text() => true,
            _ => self.names.sorts[class] == word.text(),
        };
        let meant = (0..self.roles.len()).filter(is_meant).collect_vec();
        if meant.is_empty() {
            let made = self.roles.iter().filter_map(|it| {
                if let Role::Made(name, _) = it { Some(name.as_str()) } else { None }
            });
            let error = Diagnostic::error(word, format!("the cuts make no orbit `{word}`"));
            return Err(error.with_hint(suggest(
                word.text(),
                "things to omit",
                made.chain(["rotations"]),
            )));
        }
        meant.into_iter().for_each(|class| self.roles[class] = Role::Omitted);
        Ok(())
    }

    fn orbit_statement(&self, class: usize) -> Option<Statement> {
        let Role::Made(name, twists) = &self.roles[class] else { return None };
        let pieces = self.mechanism.classes[class].pieces().lean_sorted_by_key(|&piece| {
            let first = named_faces(&self.mechanism, piece)[0];
            self.mechanism.body.place_in_list(first, self.mechanism.pieces[piece].middle)
        });
        let names = [name].into_iter().chain(pieces.map(|piece| &self.names.pieces[piece]));
        let mut names = words(names, &self.span).into_iter();
        let name = names.next()?;
        let twists = (*twists > 1).then(|| (*twists as i64, name.clone()));
        Some(Statement::Orbit { name, twists, slots: names.map(Slots::one).collect() })
    }
}
