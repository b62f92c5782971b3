//! Pictures: SVG, a page to play on, and colors for a terminal.

use std::borrow::Cow;

use puzzengine_model as model;

use super::teaching::Teaching;
use crate::draw::{Extras, Highlighter, Scene, in_perspective, one_above_the_other};
use crate::page::{Game, Solution, as_played, check_playable};
use crate::{Answer, Error, Position, Puzzle, SolveOptions};

/// What a picture shows besides the position. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = DrawOptions::default();
/// options.labels = true;
/// assert!(Puzzle::load("floppy")?.solved().draw(&options)?.contains("FR"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DrawOptions {
    /// Whether to name each slot.
    pub labels: bool,
    /// A move or a sequence to show as arrows.
    pub arrows: Option<String>,
    /// How a solid is shown.
    pub view: View,
}

/// How a picture shows a solid puzzle. Any other has only its flat layout.
///
/// ```
/// # use puzzengine::*;
/// let mut options = DrawOptions::default();
/// options.view = View::Solid;
/// assert!(Puzzle::load("fto")?.solved().draw(&options).is_ok());
/// assert!(Puzzle::load("turnstile")?.solved().draw(&options).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// The net, and below it the solid.
    #[default]
    Both,
    /// The faces, unfolded.
    Net,
    /// In perspective, from the front and from behind.
    Solid,
}

/// What a page opens with. Start from the default and set fields.
///
/// ```
/// # use puzzengine::*;
/// let mut options = PageOptions::default();
/// options.metrics = vec!["step".into()];
/// let (html, _) = Puzzle::load("novice")?.page(&options)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PageOptions {
    /// The names of the metrics that count the moves. Empty for the puzzle's default ones.
    pub metrics: Vec<String>,
    /// A position, whose solution the page steps through. By default the solved one.
    pub start: Option<Position>,
    /// How that is solved. Without a metric of its own, it takes the page's first.
    pub solving: SolveOptions,
}

impl Position {
    /// The position as SVG.
    ///
    /// ```
    /// let mut options = puzzengine::DrawOptions::default();
    /// options.arrows = Some("L".into());
    /// assert!(puzzengine::Puzzle::load("turnstile")?.solved().draw(&options)?.contains("<svg"));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn draw(&self, options: &DrawOptions) -> Result<String, Error> {
        let arrows = options.arrows.as_ref().map(|text| self.puzzle.sequence(text)).transpose()?;
        let position = self.on(arrows.as_ref().map_or(&self.puzzle, |it| &it.puzzle))?;
        let (declared, played) = (&*position.puzzle.0.declared, position.puzzle.model());
        let is_rotated = position.held.grip.is_some()
            || arrows.iter().any(|it| declared.regrip_by(&it.moves).is_some());
        let puzzle =
            if is_rotated { declared.with_visible_frame()? } else { Cow::Borrowed(declared) };
        // A diagram's rings are those of the chosen moves.
        let drawn = if played.twists == puzzle.twists { played } else { &puzzle };
        let arrows =
            arrows.map(|it| declared.settled(&position.held.seen, &it.moves)).transpose()?;
        let arrows = options.arrows.as_ref().zip(arrows.map(|moves| puzzle.effect(&moves)));
        let picture = |drawn: &model::Puzzle| {
            let scene = Scene::new(drawn);
            let arrows = arrows.as_ref().map(|(text, effect)| scene.motion(text, effect));
            let extras = Extras { labels: options.labels, arrows, focus: None };
            (scene.to_svg(&puzzle.hold(&position.held), &extras), scene)
        };
        let solid = (options.view != View::Net).then(|| in_perspective(&drawn.layout)).flatten();
        match (
            solid.map(|layout| picture(&model::Puzzle { layout: layout.into(), ..drawn.clone() })),
            options.view,
        ) {
            (Some((solid, _)), View::Solid) => Ok(solid),
            (Some(solid), _) => Ok(one_above_the_other(picture(drawn), solid)),
            (None, View::Solid) => Err(Error::input(
                "this puzzle's layout is no solid; leave out `--view`, or give it a `solid` or `fold` statement",
            )),
            (None, _) => Ok(picture(drawn).0),
        }
    }

    /// What it prints, with each piece in its color by ANSI escapes.
    ///
    /// ```
    /// assert!(puzzengine::Puzzle::load("turnstile")?.solved().highlighted().contains("\x1b["));
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn highlighted(&self) -> String {
        Highlighter::new(&self.shown_on()).lines(&self.to_string())
    }
}

impl Puzzle {
    /// `text`, with the pieces of each line that is a position in their colors, by ANSI escapes.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::load("turnstile")?;
    /// assert_eq!(puzzle.highlight(&puzzle.solved().to_string()), puzzle.solved().highlighted());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn highlight(&self, text: &str) -> String {
        Highlighter::new(self.model()).lines(text)
    }

    /// One HTML file that plays the puzzle, and the answer for the position that it opens with.
    ///
    /// ```
    /// let puzzle = puzzengine::Puzzle::load("floppy")?;
    /// let mut options = puzzengine::PageOptions::default();
    /// options.start = Some(puzzle.position(puzzengine::Given::Scramble("R F"))?);
    /// let (page, answer) = puzzle.page(&options)?;
    /// assert!(page.contains("2 moves in metric turn") && answer.is_some());
    /// # Ok::<(), puzzengine::Error>(())
    /// ```
    pub fn page(&self, options: &PageOptions) -> Result<(String, Option<Answer>), Error> {
        let member = options.start.as_ref().map_or(self, |start| self.member_for(start));
        let start = options.start.as_ref().map(|start| start.on(member)).transpose()?;
        let metrics = member.chosen_metrics(&options.metrics)?;
        let held = start.as_ref().map(|it| &it.held);
        check_playable(&as_played(member.model(), &metrics, held)?.0)?;
        let teaching = Teaching::new(member.model(), &options.solving.control)?;
        let (puzzle, position) = as_played(teaching.puzzle(member.model()), &metrics, held)?;

        let mut solving = options.solving.clone();
        solving.metric.get_or_insert_with(|| metrics[0].name.clone());
        if solving.target.is_some() || solving.goal.is_some() || solving.by_method {
            return Err(Error::input(
                "a page steps through a solution to solved, and knows no stages",
            ));
        }
        let answer = start.map(|start| member.solver(&solving)?.solve(&start)).transpose()?;
        let solution = answer.as_ref().zip(position).map(|(answer, position)| Solution {
            position,
            terms: (!answer.solutions().is_empty()).then(|| answer.terms.clone()),
            verdict: answer.to_string().lines().last().unwrap_or_default().into(),
        });
        let guide = teaching.hints(member.model(), &metrics);
        let game = Game { puzzle: &puzzle, metrics: &metrics, guide, solution: solution.as_ref() };
        Ok((game.page()?, answer))
    }
}
