//! The game, as a page of its own or as a part of one.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use puzzengine_model::{Metric, Puzzle, Subject};
use puzzengine_solve::method::guide::Guide;

use super::model::Model;
use super::{
    Solution, Symbols, TooLargeToPlay, description, document, goal, prose_html, symbols_switch,
};
use crate::draw::{Extras, Scene};

pub(crate) const GAME_STYLE: &str = include_str!("../../web/src/play.css");
/// Each comes after those that it imports.
const MODULES: [&str; 26] = [
    include_str!("../../web/src/position.js"),
    include_str!("../../web/src/notation.js"),
    include_str!("../../web/src/reader.js"),
    include_str!("../../web/src/rules.js"),
    include_str!("../../web/src/choices.js"),
    include_str!("../../web/src/spelling.js"),
    include_str!("../../web/src/length.js"),
    include_str!("../../web/src/actions.js"),
    include_str!("../../web/src/game.js"),
    include_str!("../../web/src/shape.js"),
    include_str!("../../web/src/method.js"),
    include_str!("../../web/src/solver.js"),
    include_str!("../../web/src/dom.js"),
    include_str!("../../web/src/pins.js"),
    include_str!("../../web/src/board.js"),
    include_str!("../../web/src/sides.js"),
    include_str!("../../web/src/animation.js"),
    include_str!("../../web/src/pointer.js"),
    include_str!("../../web/src/space.js"),
    include_str!("../../web/src/solid.js"),
    include_str!("../../web/src/grasp.js"),
    include_str!("../../web/src/controls.js"),
    include_str!("../../web/src/solution.js"),
    include_str!("../../web/src/address.js"),
    include_str!("../../web/src/viewer.js"),
    include_str!("../../web/src/main.js"),
];

/// A game that counts moves in `metrics`, and offers what they allow.
pub(crate) struct Game<'a> {
    /// It holds the stages of `guide`.
    pub puzzle: &'a Puzzle,
    pub metrics: &'a [&'a Metric],
    pub guide: Option<&'a Guide>,
    pub solution: Option<&'a Solution>,
}

impl Game<'_> {
    /// One file, which says what the puzzle is too.
    pub(crate) fn page(&self) -> Result<String, TooLargeToPlay> {
        let puzzle = self.puzzle;
        let code = |text: &str| html! { code { (text) } };
        // Only the first paragraph comes before the game.
        let about =
            puzzle.prose.get(&Subject::Puzzle).map(|it| it.split_once("\n\n").unwrap_or((it, "")));
        let later = about
            .map(|it| it.1)
            .into_iter()
            .chain(puzzle.prose.get(&Subject::Moves).map(String::as_str));
        let later = later.filter(|it| !it.is_empty()).collect_vec();
        let body = html! {
            #summary { @if let Some((first, _)) = about { (prose_html(first, code)) } @else { p { (description(puzzle)) } } }
            (self.markup()?)
            @if !later.is_empty() { h2 { "More about it" } @for text in later { (prose_html(text, code)) } }
        };
        Ok(document(&puzzle.title, GAME_STYLE, body, Some(&game_script())))
    }

    /// It needs [`GAME_STYLE`] and [`game_script`].
    pub(crate) fn markup(&self) -> Result<Markup, TooLargeToPlay> {
        let (puzzle, scene) = (self.puzzle, Scene::new(self.puzzle));
        let symbols = Symbols::new(puzzle, &scene);
        let json = serde_json::to_string(&Model::new(self, &scene, &symbols)?)
            .expect("the model has only strings as keys");
        let solved =
            symbols.picture(&scene, &puzzle.coloring.solved, &Extras::default(), "The goal");
        Ok(html! {
            noscript { p { "Playing needs JavaScript." } }
            #table {
                #stage { #board {} p #status role="status" {} }
                #panel {
                    dl #counts {}
                    #pins .row role="group" aria-label="Pins" hidden {}
                    #moves role="group" aria-label="Moves" {}
                    .row role="group" aria-label="Game" {
                        (button("scramble", "Scramble")) (button("undo", "Undo"))
                        (button("redo", "Redo")) (button("reset", "Reset"))
                    }
                    (self.stepper())
                    (record())
                    #goal { (solved) p { (goal(puzzle)) @for line in scene.legend() { " " (line) } } }
                    div {
                        label.switch { input #labels type="checkbox"; " Names of slots" }
                        @if !symbols.is_empty() { (symbols_switch()) }
                    }
                    (help(&scene))
                }
            }
            // Without a `<`, no name can end the element.
            script #puzzle type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) }
        })
    }

    fn stepper(&self) -> Markup {
        html! {
            #solution role="group" aria-label="Solution" {
                .row {
                    @if self.guide.is_some() { (button("hint", "Hint")) }
                    (button("solve", "Solve"))
                    @if self.solution.is_some() { (button("first", "Start")) }
                }
                p #verdict aria-live="polite" {}
                #stepping .row { (button("back", "Back")) (button("next", "Next")) (button("run", "Play")) }
                ol #steps .steps tabindex="0" aria-label="The moves of the solution" {}
            }
        }
    }
}

fn button(id: &str, text: &str) -> Markup {
    html! { button id=(id) type="button" { (text) } }
}

fn record() -> Markup {
    html! {
        form #typing .row {
            input #typed aria-label="Moves to do" autocomplete="off" autocapitalize="off" spellcheck="false";
            button { "Do" }
        }
        details {
            summary { "Moves and position as text" }
            p { "Moves: " code #played {} }
            p { "Position: " code #position {} }
            p { "This page's address holds the position, so you can share it." }
        }
    }
}

fn help(scene: &Scene) -> Markup {
    html! {
        details {
            summary { "How to play" }
            ul {
                @if !scene.pins.is_empty() { li { "Press a pin to raise or lower it. The pins decide which moves there are." } }
                li { "Drag a piece the way that it should go." }
                @if scene.solid.is_some() { li { "Drag beside the solid to see it from another side." } }
                li { "Click or tap " @if scene.solid.is_some() { "the net " } "to do the nearest move. With Shift or the right button, it goes backwards." }
                li { "The letter on a button is its key. With Shift, the move goes backwards." }
                li { kbd { "Ctrl+Z" } " undoes, also a scramble or a reset, and " kbd { "Ctrl+Shift+Z" } " redoes." }
                li { kbd { "←" } " and " kbd { "→" } " step through a solution." }
            }
        }
    }
}

/// The modules as one. They share its scope, so their imports, each of one line, are left out.
pub(crate) fn game_script() -> String {
    MODULES.iter().flat_map(|it| it.lines()).filter(|it| !it.starts_with("import ")).join("\n")
}
