//! A solid before it is cut: its faces, and the grips about which it may turn.

use glam::DVec3;
use itertools::{Itertools, izip};
use puzzengine_model::lean::LeanSort;

use super::forms::{Faces, Form};
use super::polygon::{Plane, Polygon, clockwise, extent, middle};
use super::{SAME, coarsely};

pub(crate) struct Body {
    pub form: Form,
    pub faces: Vec<Face>,
    /// In the order of their moves.
    pub grips: Vec<Grip>,
    /// How far its vertices lie from the centre.
    pub radius: f64,
}

pub(crate) struct Face {
    pub name: String,
    pub color: &'static str,
    pub plane: Plane,
    pub corners: Polygon,
    /// The face that it hangs on in the net.
    pub hinge: usize,
    /// Of several faces, that of the least rank is named first.
    pub rank: usize,
}

/// A face, an edge or a vertex.
pub(crate) struct Grip {
    pub name: String,
    pub sort: Sort,
    pub middle: DVec3,
    pub direction: DVec3,
    /// Those that meet there, clockwise from the one of least rank.
    pub faces: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sort {
    Face,
    Edge,
    Vertex,
}

impl Body {
    pub(crate) fn new(form: Form) -> Self {
        let Faces { names, planes, colors, hinges, precedence } = form.faces();
        let index = |list: &str, name| list.split(' ').position(|it| it == name).unwrap_or(0);
        let reach = 4.0 * planes.iter().map(|plane| plane.height).fold(0.0, f64::max);
        let faces = izip!(names.split(' '), &planes, colors.split(' '), hinges.split(' '));
        let faces = faces.map(|(name, &plane, color, hinge)| {
            let walls = planes.iter().copied().filter(|wall| wall.normal != plane.normal);
            let (hinge, rank) = (index(&names, hinge), index(&precedence, name));
            Face {
                name: name.into(),
                color,
                plane,
                corners: plane.within(walls, reach),
                hinge,
                rank,
            }
        });
        let faces = faces.collect_vec();
        let radius = faces[0].corners[0].length();
        let mut body = Self { form, faces, grips: Vec::new(), radius };
        body.grips = body.find_grips();
        body
    }

    fn find_grips(&self) -> Vec<Grip> {
        let grip = |sort, middle: DVec3, faces: Vec<usize>| {
            let faces = self.clockwise(faces, middle);
            Grip { name: self.spell(&faces), sort, middle, direction: middle.normalize(), faces }
        };
        let faces = self.faces.iter().enumerate();
        let mut grips = faces
            .map(|(nth, face)| grip(Sort::Face, middle(&face.corners), vec![nth]))
            .collect_vec();
        let sides = self.faces.iter().flat_map(|it| it.corners.iter().circular_tuple_windows());
        let places = sides
            .flat_map(|(&from, &to)| [(Sort::Edge, from.midpoint(to)), (Sort::Vertex, from)])
            .map(|(sort, middle)| (sort, middle, self.faces_at(middle)))
            .unique_by(|(.., faces)| faces.clone());
        grips.extend(places.map(|(sort, middle, faces)| grip(sort, middle, faces)));
        grips[self.faces.len()..]
            .lean_sort_by_key(|it| (it.sort, self.place_in_list(it.faces[0], it.middle)));
        if self.form == Form::Tetrahedron {
            self.name_as_pyraminx(&mut grips);
        }
        grips
    }

    /// Its vertices have the short names, and come first.
    fn name_as_pyraminx(&self, grips: &mut [Grip]) {
        let names =
            [("FLR", "U"), ("DFL", "L"), ("DFR", "R"), ("DLR", "B"), ("L", "BL"), ("R", "BR")];
        for grip in grips.iter_mut() {
            let letters: String = grip.name.chars().sorted().collect();
            if let Some((_, name)) = names.iter().find(|(faces, _)| *faces == letters) {
                grip.name = (*name).into();
            }
        }
        grips.lean_sort_by_key(|grip| {
            names.iter().take(4).take_while(|it| it.1 != grip.name).count()
        });
    }

    /// Lists go face by face, clockwise as seen from above, starting at the right.
    pub(crate) fn place_in_list(&self, face: usize, point: DVec3) -> (usize, i64, i64) {
        let round = coarsely(clockwise(DVec3::Y, DVec3::X, point));
        (self.faces[face].rank, round, coarsely(-point.y / self.radius))
    }

    fn faces_at(&self, point: DVec3) -> Vec<usize> {
        let holds = |face: &Face| face.plane.height - point.dot(face.plane.normal) < self.slack();
        self.faces.iter().positions(holds).collect()
    }

    /// `faces`, clockwise around `middle` from the one of least rank.
    pub(crate) fn clockwise(&self, mut faces: Vec<usize>, middle: DVec3) -> Vec<usize> {
        faces.lean_sort_by_key(|&face| self.faces[face].rank);
        if faces.len() > 2 {
            let normal = |face: usize| self.faces[face].plane.normal;
            let (axis, first) = (middle.normalize(), normal(faces[0]));
            faces[1..].lean_sort_by_key(|&face| coarsely(clockwise(axis, first, normal(face))));
        }
        faces
    }

    /// What stands between two faces in a name: nothing, if each has one letter.
    pub(crate) fn separator(&self) -> &'static str {
        if self.faces.iter().all(|face| face.name.len() == 1) { "" } else { "_" }
    }

    pub(crate) fn spell(&self, faces: &[usize]) -> String {
        faces.iter().map(|&face| &self.faces[face].name).join(self.separator())
    }

    /// Each way to go round `faces`, from any of them and in either direction.
    pub(crate) fn spellings(&self, faces: &[usize]) -> Vec<(String, usize)> {
        let from = |start: usize| {
            let mut forwards = faces.to_vec();
            forwards.rotate_left(start);
            let mut backwards = forwards.clone();
            backwards[1..].reverse();
            [forwards, backwards].map(|order| (self.spell(&order), order[0]))
        };
        (0..faces.len()).flat_map(from).unique().collect()
    }

    /// The grip that has this name, or whose faces it spells.
    pub(crate) fn grip_named(&self, name: &str) -> Option<usize> {
        let spells = |grip: &Grip| self.spellings(&grip.faces).iter().any(|it| it.0 == name);
        let named = self.grips.iter().position(|grip| grip.name == name);
        named.or_else(|| {
            name.starts_with(char::is_uppercase).then(|| self.grips.iter().position(spells))?
        })
    }

    /// The grip at the other end of the axis.
    pub(crate) fn opposite(&self, grip: usize) -> Option<usize> {
        let back = -self.grips[grip].direction;
        self.grips.iter().position(|other| other.direction.abs_diff_eq(back, SAME))
    }

    /// The least and the greatest height of the body along the direction of `grip`.
    pub(crate) fn extent(&self, grip: usize) -> (f64, f64) {
        let corners = self.faces.iter().flat_map(|face| face.corners.clone()).collect_vec();
        extent(&corners, self.grips[grip].direction)
    }

    pub(super) fn slack(&self) -> f64 {
        SAME * self.radius
    }
}
