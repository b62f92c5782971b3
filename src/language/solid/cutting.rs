//! From `cut` statements to a mechanism, or to the reason why they make none.

use itertools::Itertools;
use puzzengine_model::wording::{counted, grouped};

use super::statement::{Cut, Places};
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::layout::warn_of_roots;
use crate::language::limits::MAX_SLOT_MOVES;
use crate::language::source::Span;
use crate::language::suggest::suggest;
use crate::solids::{Block, Body, Cuts, Form, MAX_STICKERS, Mechanism, Sort};

/// Depths in all statements together.
const MAX_DEPTHS: usize = 4096;

pub(super) const EXACTLY: &str =
    "if a number was rounded, write it exactly, as in `1/3` or `sqrt(2)/2`";

/// A statement, with the grips that it is about.
struct Aimed<'a> {
    span: &'a Span,
    cut: &'a Cut,
    grips: Vec<Aim>,
}

struct Aim {
    grip: usize,
    /// The heights of the body's far and near end.
    extent: (f64, f64),
    /// The grip at the far end, if that end is like the near one.
    mirror: Option<usize>,
}

/// The mechanism, and the outer block of each cut. `solid` is blamed if there is no cut.
pub(super) fn cut_pieces<'a>(
    (form, solid): (Form, &Span),
    statements: &[(&'a Span, &'a Cut)],
    diagnostics: &mut Diagnostics,
) -> Option<(Mechanism, Vec<Block>)> {
    let body = Body::new(form);
    let aim = |&(span, cut): &(&'a Span, &'a Cut)| {
        warn_of_roots(&cut.roots, "numbers", diagnostics);
        diagnostics.accept(Aimed::new(&body, span, cut))
    };
    let aimed: Vec<Aimed> =
        statements.iter().map(aim).collect_vec().into_iter().collect::<Option<_>>()?;
    let last = aimed.last().map_or(solid, |it| it.span);
    let depths = aimed.iter().fold(0, |sum: usize, it| sum.saturating_add(it.cut.places.count()));
    if depths == 0 {
        let error = Diagnostic::error(last, "the solid is not cut, so nothing can turn");
        diagnostics.push(error.with_hint("give a cut, as in `cut faces into 3`"));
        return None;
    }
    let planes = (depths <= MAX_DEPTHS).then(|| planes(&aimed, usize::MAX));
    let cut = planes.map(|planes| (Cuts::new(&body, &planes), planes));
    let cut =
        cut.and_then(|(cuts, planes)| Some((cuts.stickers(&body, room(&cuts))?, cuts, planes)));
    let Some((stickers, cuts, planes)) = cut else {
        let message = format!(
            "the cuts make too many pieces: the limits are {MAX_STICKERS} stickers, and {MAX_SLOT_MOVES} for stickers times moves"
        );
        let hint = diagnostics.wants_advice().then(|| fewer_cuts(&body, &aimed));
        diagnostics.push(Diagnostic::error(last, message).with_hint(hint.unwrap_or_default()));
        return None;
    };
    let symmetry = cuts.symmetry(&body);
    for (span, Aim { grip, .. }) in
        aimed.iter().flat_map(|it| it.grips.iter().map(|aim| (it.span, aim)))
    {
        let is_cut = cuts.axis_of(*grip).is_some();
        if is_cut && symmetry.least_about(body.grips[*grip].direction).is_none() {
            let name = &body.grips[*grip].name;
            let message = format!("no turn about `{name}` carries the other cuts onto each other");
            let hint = "cut all faces, edges or vertices alike, and choose some turns with `moves`";
            diagnostics.push(Diagnostic::error(span, message).with_hint(hint));
            return None;
        }
    }
    let outer = planes
        .iter()
        .filter(|(grip, height)| *height > -1e-7 * body.radius || mirror(&body, *grip).is_none());
    let blocks =
        outer.map(|&(grip, height)| cuts.block_above(&body, grip, height)).unique().collect();
    let mechanism = Mechanism::new(body, cuts, symmetry, stickers).ok_or_else(|| {
        Diagnostic::error(last, "the cuts pass too near to tell whether they meet")
            .with_hint(EXACTLY)
    });
    Some((diagnostics.accept(mechanism)?, blocks))
}

impl Places {
    fn count(&self) -> usize {
        match self {
            Self::Depths(all) | Self::Heights(all) => all.len(),
            Self::Layers(layers) => layers - 1,
        }
    }
}

impl<'a> Aimed<'a> {
    fn new(body: &Body, span: &'a Span, cut: &'a Cut) -> Result<Self, Diagnostic> {
        let grips: Vec<Vec<usize>> = cut.about.iter().map(|it| grips(body, it)).try_collect()?;
        let aim = |grip| Aim { grip, extent: body.extent(grip), mirror: mirror(body, grip) };
        let grips = grips.concat().into_iter().unique().map(aim).collect_vec();
        for Aim { extent: (low, high), .. } in &grips {
            let (listed, low, high, what) = match &cut.places {
                Places::Depths(all) => {
                    (all, 0.0, 1.0, "a depth is a share of the way through, and lies")
                }
                Places::Heights(all) => {
                    (all, *low, *high, "`at` measures from the centre, and lies")
                }
                Places::Layers(_) => break,
            };
            let margin = 1e-6 * (high - low);
            if let Some((_, at)) =
                listed.iter().find(|it| it.0 < low + margin || it.0 > high - margin)
            {
                let [low, high] = [low, high].map(|it| (it * 1e4).round() / 1e4);
                let error = Diagnostic::error(at, format!("a cut at {at} misses the solid"));
                let division = if at.text() == "0" {
                    "; in square brackets, `1/3` is 0 and `1.0/3` is a third"
                } else {
                    ""
                };
                return Err(error.with_hint(format!("{what} between {low} and {high}{division}")));
            }
        }
        Ok(Self { span, cut, grips })
    }
}

/// The grips that `word` stands for, of those about which the uncut body can turn.
fn grips(body: &Body, word: &Span) -> Result<Vec<usize>, Diagnostic> {
    let named = body.grip_named(word.text());
    let is_end = |nth: usize| body.grips[nth].direction.y.abs() > 0.99;
    let is_meant = |&nth: &usize| match (word.text(), body.grips[nth].sort) {
        ("faces", Sort::Face) | ("edges", Sort::Edge) | ("vertices" | "corners", Sort::Vertex) => {
            true
        }
        ("sides", Sort::Face) => !is_end(nth),
        ("ends", Sort::Face) => is_end(nth),
        _ => named == Some(nth),
    };
    let meant = (0..body.grips.len()).filter(is_meant).collect_vec();
    if meant.is_empty() {
        let sorts = ["faces", "edges", "vertices", "sides", "ends"];
        let known = sorts.into_iter().chain(body.grips.iter().map(|it| it.name.as_str()));
        let error =
            Diagnostic::error(word, format!("the solid has no face, edge or vertex `{word}`"));
        return Err(error.with_hint(suggest(word.text(), "places to cut", known)));
    }
    let symmetry = Cuts::new(body, &[]).symmetry(body);
    let turns = |&nth: &usize| symmetry.least_about(body.grips[nth].direction).is_some();
    Some(meant.into_iter().filter(turns).collect_vec()).filter(|it| !it.is_empty()).ok_or_else(
        || {
            Diagnostic::error(
                word,
                format!("no turn about `{word}` carries this solid onto itself"),
            )
            .with_hint("a turn that changes the shape is no move; cut about the faces")
        },
    )
}

fn mirror(body: &Body, grip: usize) -> Option<usize> {
    body.opposite(grip).filter(|&other| body.grips[other].sort == body.grips[grip].sort)
}

/// Each cut as a grip and a height. No statement gives more than `most` layers, and those that list
/// their depths give no more together.
fn planes(aimed: &[Aimed], most: usize) -> Vec<(usize, f64)> {
    let (mut planes, mut left) = (Vec::new(), most - 1);
    for Aimed { cut, grips, .. } in aimed {
        for &Aim { grip, extent: (low, high), mirror } in grips {
            let deep = |depth: f64| high - depth * (high - low);
            let heights = match &cut.places {
                Places::Depths(all) => all.iter().take(left).map(|it| deep(it.0)).collect_vec(),
                Places::Heights(all) => all.iter().take(left).map(|it| it.0).collect(),
                Places::Layers(layers) => {
                    let layers = most.min(*layers);
                    (1..layers).map(|nth| deep(nth as f64 / layers as f64)).collect()
                }
            };
            for height in heights {
                planes.push((grip, height));
                planes.extend(
                    mirror.iter().flat_map(|&far| [(far, height), (far, -height), (grip, -height)]),
                );
            }
        }
        if !matches!(cut.places, Places::Layers(_)) {
            left = left.saturating_sub(cut.places.count());
        }
    }
    planes
}

/// The most stickers that a puzzle with the moves of `cuts`, and three rotations, may have.
fn room(cuts: &Cuts) -> usize {
    let moves: usize = cuts.axes.iter().map(|axis| axis.heights.len() + 1).sum();
    MAX_STICKERS.min(MAX_SLOT_MOVES / (moves + 3))
}

/// Advice that has been tried.
fn fewer_cuts(body: &Body, aimed: &[Aimed]) -> String {
    let stickers_with = |most: usize| {
        let cuts = Cuts::new(body, &planes(aimed, most));
        Some(cuts.stickers(body, room(&cuts))?.iter().map(Vec::len).sum::<usize>())
    };
    let (mut good, mut bad, mut stickers) = (1, MAX_DEPTHS / aimed.len() + 2, 0);
    bad = bad.max(aimed.len().min(MAX_DEPTHS));
    while good + 1 < bad {
        let most = (2 * good).min((good + bad) / 2);
        match stickers_with(most) {
            Some(count) => (good, stickers) = (most, count),
            None => bad = most,
        }
    }
    let (even, listed): (Vec<_>, Vec<_>) =
        aimed.iter().map(|it| &it.cut.places).partition(|it| matches!(it, Places::Layers(_)));
    let changes = [
        even.iter().any(|it| it.count() >= good).then(|| format!("`into {good}`")),
        (listed.iter().map(|it| it.count()).sum::<usize>() >= good)
            .then(|| format!("only the first {}", counted(good - 1, "depth"))),
    ];
    match changes.into_iter().flatten().join(" and ") {
        changes if changes.is_empty() || good == 1 => "use fewer `cut` statements".into(),
        changes => format!("with {changes}, they make {} stickers", grouped(&stickers.into())),
    }
}
