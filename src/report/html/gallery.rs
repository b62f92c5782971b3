//! Positions as pictures.

use maud::{Markup, PreEscaped, html};
use puzzengine_model::{Position, Puzzle};

use crate::draw::{Extras, Scene};
use crate::language::read_listing;
use crate::page::Symbols;

/// Once its pictures have so many stickers, a report gives further positions as text alone.
const MAX_STICKERS: usize = 100_000;

pub(super) struct Gallery<'a> {
    puzzle: &'a Puzzle,
    scene: Scene,
    symbols: Symbols,
    stickers_drawn: usize,
}

impl<'a> Gallery<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let scene = Scene::new(puzzle);
        Self { puzzle, symbols: Symbols::new(puzzle, &scene), scene, stickers_drawn: 0 }
    }

    pub(super) fn has_symbols(&self) -> bool {
        !self.symbols.is_empty()
    }

    pub(super) fn picture(&mut self, position: &Position, label: &str) -> Markup {
        let scene = &self.scene;
        self.stickers_drawn += scene.stickers.len();
        html! {
            svg.picture viewBox={ "0 0 " (scene.width) " " (scene.height) } role="img" aria-label=(label) {
                (PreEscaped(scene.to_svg(position, &Extras::default())))
                (self.symbols.layer(scene, position))
            }
        }
    }

    /// Each of `positions` is its text, its scramble and a note on that.
    pub(super) fn positions(&mut self, caption: &str, positions: &[[String; 3]]) -> Markup {
        html! {
            section.class {
                h3 { (caption) }
                .gallery {
                    @for [text, scramble, note] in positions {
                        @let is_drawn = self.stickers_drawn < MAX_STICKERS;
                        figure {
                            @if let Some(Ok(position)) = is_drawn.then(|| read_listing(self.puzzle, text)) {
                                (self.picture(&position, "The position that the text below gives"))
                            }
                            figcaption {
                                code { (scramble) } " (" (note) ")"
                                details open[!is_drawn] { summary { "As text" } code { (text) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
