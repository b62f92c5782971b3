//! What a solid's pieces and orbits are called.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use puzzengine_model::lean::LeanSorted;

use super::turns::Notation;
use crate::language::range::split_number;
use crate::solids::{Body, Class, Form, Mechanism, Sort, coarsely};

pub(super) struct Names {
    /// For each piece.
    pub pieces: Vec<String>,
    /// For each class, what such pieces are: `corners`, `centers` and so on.
    pub sorts: Vec<&'static str>,
    by_key: HashMap<String, usize>,
}

impl Names {
    pub(super) fn new(mechanism: &Mechanism) -> Self {
        let Mechanism { body, classes, .. } = mechanism;
        let mut names = Self {
            pieces: vec![String::new(); mechanism.pieces.len()],
            sorts: classes.iter().map(|class| sort_of(mechanism, class)).collect(),
            by_key: HashMap::new(),
        };
        // How many classes have had each name. A later one gets a number.
        let mut uses: HashMap<String, usize> = HashMap::new();
        for (class, &sort) in classes.iter().zip(&names.sorts) {
            let stems = stems(mechanism, class, sort);
            let keys = stems.iter().map(|(_, stem)| key(body, stem)).collect_vec();
            let number = 1 + keys.iter().filter_map(|key| uses.get(key)).max().unwrap_or(&0);
            let ending = if number == 1 { String::new() } else { number.to_string() };
            for ((piece, stem), key) in stems.into_iter().zip(keys) {
                names.by_key.insert(key.clone() + &ending, piece);
                uses.insert(key, number);
                names.pieces[piece] = stem + &ending;
            }
        }
        names
    }

    /// The piece that `name` spells, with its faces in any order.
    pub(super) fn find(&self, body: &Body, name: &str) -> Option<usize> {
        let (stem, number) = split_number(name);
        self.by_key.get(&(key(body, stem) + number)).copied()
    }
}

/// The faces in `name`, each as a word.
pub(super) fn faces_in<'a>(body: &Body, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    name.split(body.separator()).filter(|word| !word.is_empty())
}

/// The same for all spellings of one piece.
fn key(body: &Body, stem: &str) -> String {
    let (small, capital): (Vec<_>, Vec<_>) =
        faces_in(body, stem).partition(|word| word.starts_with(char::is_lowercase));
    capital.into_iter().lean_sorted().chain(small).join(" ") + " "
}

/// The faces after which `piece` is called, clockwise. One that runs right through a cuboid or a
/// prism is not called after its two ends.
pub(super) fn named_faces(mechanism: &Mechanism, piece: usize) -> Vec<usize> {
    let (body, piece) = (&mechanism.body, &mechanism.pieces[piece]);
    let normal = |face: usize| body.faces[face].plane.normal;
    let is_through = |face: usize| {
        matches!(body.form, Form::Cuboid(_) | Form::Prism { .. })
            && piece.faces().any(|other| normal(other).dot(normal(face)) < -0.9999)
    };
    let faces = piece.faces().filter(|&face| !is_through(face)).collect_vec();
    body.clockwise(if faces.is_empty() { piece.faces().collect() } else { faces }, piece.middle)
}

fn vertex_on(mechanism: &Mechanism, piece: usize) -> Option<usize> {
    let grips = mechanism.body.grips.iter().positions(|grip| grip.sort == Sort::Vertex);
    { grips }
        .find(|&grip| mechanism.pieces[piece].stickers.len() > 2 && mechanism.holds(piece, grip))
}

fn sort_of(mechanism: &Mechanism, class: &Class) -> &'static str {
    let (pattern, grips) = (class.images[0], &mechanism.body.grips);
    let is_on = |sort: Sort| {
        let is_within = |faces: &[usize]| faces.iter().all(|face| class.faces.contains(face));
        grips.iter().any(|grip| grip.sort == sort && is_within(&grip.faces))
    };
    match vertex_on(mechanism, pattern) {
        Some(vertex) if Notation(mechanism).has_tip(vertex) => "tips",
        Some(_) => "corners",
        None if is_on(Sort::Vertex) => "axials",
        None if !is_on(Sort::Edge) => "centers",
        None if class.twists.len() > 1 => "edges",
        None => {
            // Two that share an edge are mirror images.
            let shares = |&other: &usize| {
                mechanism.pieces[other].faces().eq(mechanism.pieces[pattern].faces())
            };
            if class.pieces().filter(shares).count() > 1 { "wings" } else { "edges" }
        }
    }
}

/// Each piece of `class`, with its faces in capitals and then, in small letters, as many of the
/// nearest other faces as tell it from the rest.
fn stems(mechanism: &Mechanism, class: &Class, sort: &str) -> Vec<(usize, String)> {
    let Mechanism { body, symmetry, pieces, .. } = mechanism;
    let attitudes = class.images.iter().copied().enumerate().unique_by(|it| it.1).collect_vec();
    if body.form == Form::Tetrahedron && class.faces.len() == 3 && class.twists.len() == 3 {
        let named = |&(_, piece): &(usize, usize)| {
            let is_its =
                |faces: &[usize]| pieces[piece].faces().eq(faces.iter().copied().lean_sorted());
            let name = &body.grips.iter().find(|grip| is_its(&grip.faces))?.name;
            Some((piece, if sort == "tips" { name.to_lowercase() } else { name.clone() }))
        };
        return attitudes.iter().filter_map(named).collect();
    }
    let away = |&face: &usize| {
        let plane = body.faces[face].plane;
        coarsely((plane.height - plane.normal.dot(pieces[class.images[0]].middle)) / body.radius)
    };
    let others =
        (0..body.faces.len()).filter(|face| !class.faces.contains(face)).lean_sorted_by_key(away);
    let others = others.collect_vec();
    let rings = others.chunk_by(|a, b| away(a) == away(b)).collect_vec();
    let capitals =
        attitudes.iter().map(|it| body.spell(&named_faces(mechanism, it.1))).collect_vec();
    let with = |count: usize| {
        let stem = |(&(attitude, piece), capitals): (&(usize, usize), &String)| {
            let near = rings[..count].iter().flat_map(|ring| {
                let faces = ring.iter().map(|&face| &body.faces[symmetry.faces[attitude][face]]);
                faces.lean_sorted_by_key(|face| face.rank).map(|face| face.name.to_lowercase())
            });
            (piece, [capitals.clone()].into_iter().chain(near).join(body.separator()))
        };
        attitudes.iter().zip(&capitals).map(stem).collect_vec()
    };
    let are_apart = |stems: &Vec<(usize, String)>| {
        stems.iter().map(|it| key(body, &it.1)).collect::<HashSet<_>>().len() == stems.len()
    };
    (0..rings.len()).map(with).find(are_apart).unwrap_or_else(|| with(rings.len()))
}
