//! The pieces that cuts make, and what each rotation does to them.

use glam::DVec3;
use itertools::Itertools;
use puzzengine_model::lean::LeanSort;
use rustc_hash::FxHashMap;

use super::polygon::{Polygon, middle};
use super::{Block, Body, Cuts, Symmetry, coarsely};

/// A puzzle with no names.
pub(crate) struct Mechanism {
    pub body: Body,
    pub cuts: Cuts,
    pub symmetry: Symmetry,
    pub pieces: Vec<Piece>,
    /// Those with the most stickers are first, and then those that lie farthest out.
    pub classes: Vec<Class>,
}

/// The stickers that no cut parts. Those around the centre, the core's, are each a piece alone,
/// since a piece can only twist about one axis.
pub(crate) struct Piece {
    /// Each with its face.
    pub stickers: Vec<(usize, Polygon)>,
    pub middle: DVec3,
    layers: Vec<usize>,
    pub class: usize,
}

/// The pieces that rotations make of one, its pattern. A piece's *attitude* is a rotation that
/// takes the pattern to it, and so numbers its stickers.
pub(crate) struct Class {
    /// For each rotation, where it takes the pattern.
    pub images: Vec<usize>,
    /// The rotations that keep the pattern in its place, by rising clockwise angle.
    pub twists: Vec<usize>,
    /// The faces of the pattern's stickers: runs that a twist cycles, and then any that it does not.
    pub faces: Vec<usize>,
}

impl Mechanism {
    /// `None` if cuts pass so near each other that rounding decides whether they meet.
    pub(crate) fn new(
        body: Body,
        cuts: Cuts,
        symmetry: Symmetry,
        stickers: Vec<Vec<Polygon>>,
    ) -> Option<Self> {
        symmetry.is_closed.then_some(())?;
        let has_core = cuts.axes.iter().flat_map(|axis| &axis.heights).all(|it| *it != 0.0);
        let core = has_core.then(|| cuts.layers_at(DVec3::ZERO));
        let key = |face: usize, corners: &[DVec3]| {
            let layers = cuts.layers_at(middle(corners));
            ((core.as_ref() == Some(&layers)).then_some(face), layers)
        };
        let (mut pieces, mut numbers) = (Vec::<Piece>::new(), FxHashMap::default());
        for (face, stickers) in stickers.into_iter().enumerate() {
            for corners in stickers {
                let nth = *numbers.entry(key(face, &corners)).or_insert_with_key(|(_, layers)| {
                    let (layers, class) = (layers.clone(), usize::MAX);
                    pieces.push(Piece { stickers: Vec::new(), middle: DVec3::ZERO, layers, class });
                    pieces.len() - 1
                });
                pieces[nth].stickers.push((face, corners));
            }
        }
        for piece in &mut pieces {
            piece.middle = middle(&piece.stickers.iter().map(|it| middle(&it.1)).collect_vec());
        }
        let mut order = (0..pieces.len()).collect_vec();
        let keys = pieces.iter().map(|piece| {
            let first = piece.faces().min_by_key(|&face| body.faces[face].rank).unwrap_or(0);
            let out = coarsely(piece.middle.length() / body.radius);
            (usize::MAX - piece.stickers.len(), -out, body.place_in_list(first, piece.middle))
        });
        let keys = keys.collect_vec();
        order.lean_sort_by_key(|&nth| keys[nth]);

        let mut classes = Vec::new();
        for pattern in order {
            if pieces[pattern].class < classes.len() {
                continue;
            }
            let image = |rotation: usize| {
                let (matrix, faces) = (symmetry.matrices[rotation], &symmetry.faces[rotation]);
                let (face, corners) = &pieces[pattern].stickers[0];
                let to = *numbers.get(&key(faces[*face], &[matrix * middle(corners)]))?;
                let landed = pieces[pattern].faces().map(|face| faces[face]).sorted();
                (pieces[to].class == usize::MAX && pieces[to].faces().eq(landed)).then_some(to)
            };
            let images: Vec<usize> = (0..symmetry.count()).map(image).collect::<Option<_>>()?;
            images.iter().for_each(|&piece| pieces[piece].class = classes.len());
            classes.push(Class::new(images, &pieces[pattern], &body, &symmetry));
        }
        Some(Self { body, cuts, symmetry, pieces, classes })
    }

    /// The least clockwise rotation about `grip`.
    pub(crate) fn turn_about(&self, grip: usize) -> Option<usize> {
        self.symmetry.least_about(self.body.grips[grip].direction)
    }

    /// A test of whether a piece lies in `block`.
    pub(crate) fn within(&self, block: &Block) -> impl Fn(usize) -> bool + use<'_> {
        let (axis, layers) = self.cuts.along_axis(block);
        move |piece| layers.contains(&self.pieces[piece].layers[axis])
    }

    /// Where `rotation` takes `piece`, and the twist that this gains, if each has its `attitudes`.
    pub(crate) fn arrival(
        &self,
        piece: usize,
        rotation: usize,
        attitudes: &[usize],
    ) -> (usize, u32) {
        let class = &self.classes[self.pieces[piece].class];
        let turned = self.symmetry.then(attitudes[piece], rotation);
        let to = class.images[turned];
        let twist =
            class.twists.iter().position(|&it| self.symmetry.then(it, attitudes[to]) == turned);
        (to, twist.expect("both take the pattern to one place") as u32)
    }

    /// The faces of the stickers of `piece` in their order, if it has this `attitude`.
    pub(crate) fn faces(&self, piece: usize, attitude: usize) -> impl Iterator<Item = usize> {
        let faces = &self.classes[self.pieces[piece].class].faces;
        faces.iter().map(move |&face| self.symmetry.faces[attitude][face])
    }

    /// Whether the vertex or the middle of the edge that is `grip` lies on `piece`.
    pub(crate) fn holds(&self, piece: usize, grip: usize) -> bool {
        self.pieces[piece].layers == self.cuts.layers_at(self.body.grips[grip].middle)
            && self.pieces[piece].faces().any(|face| self.body.grips[grip].faces.contains(&face))
    }

    /// A piece with a sticker that is too thin to see, if there is one.
    pub(crate) fn sliver(&self) -> Option<usize> {
        let is_thin = |(_, corners): &(usize, Polygon)| {
            let sides = || corners.iter().circular_tuple_windows();
            let area = sides().map(|(a, b): (&DVec3, _)| a.cross(*b)).sum::<DVec3>().length();
            let longest = sides().map(|(a, b): (&DVec3, _)| a.distance(*b)).fold(0.0, f64::max);
            area < 1e-3 * self.body.radius * longest
        };
        let mut patterns = self.classes.iter().map(|class| class.images[0]);
        patterns.find(|&piece| self.pieces[piece].stickers.iter().any(is_thin))
    }
}

impl Piece {
    /// In the body's order.
    pub(crate) fn faces(&self) -> impl Iterator<Item = usize> {
        self.stickers.iter().map(|(face, _)| *face)
    }
}

impl Class {
    fn new(images: Vec<usize>, pattern: &Piece, body: &Body, symmetry: &Symmetry) -> Self {
        let keeping = (1..images.len()).filter(|&rotation| images[rotation] == images[0]);
        let twists =
            symmetry.powers(symmetry.least_of(keeping, pattern.middle.normalize()).unwrap_or(0));
        let run = |face: usize| twists.iter().map(move |&twist| symmetry.faces[twist][face]);
        let mut firsts = body.clockwise(pattern.faces().collect(), pattern.middle);
        firsts.lean_sort_by_key(|&face| !run(face).all_unique());
        let faces = firsts.into_iter().flat_map(run).unique().collect();
        Self { images, twists, faces }
    }

    /// Its pieces, each once.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = usize> + Clone {
        self.images.iter().copied().unique()
    }

    /// The twists that a piece's stickers can show.
    pub(crate) fn visible_twists(&self) -> usize {
        if self.faces.len() > 1 { self.twists.len() } else { 1 }
    }
}
