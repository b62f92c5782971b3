//! A graph as DOT and as GraphML.

use std::fmt::{self, Write};
use std::sync::Arc;

use itertools::Itertools;
use puzzengine_model::Puzzle;
use puzzengine_search::graph::{self, Edge};
use quick_xml::escape::escape;

#[cfg(test)]
mod tests;

/// A string ends once it has so many bytes. Graphviz reads none of over 16,384.
const DOT_STRING_BYTES: usize = 8000;
/// `dot` fails on a label that is over 65,535 points wide, and far less is past reading.
const MAX_LABEL_CHARACTERS: usize = 200;

/// A small puzzle's positions, and the moves between them. [`Puzzle::graph`](crate::Puzzle::graph)
/// makes it.
///
/// ```no_run
/// # use puzzengine::*;
/// std::fs::write("floppy.dot", Puzzle::load("floppy")?.graph(&Default::default())?.dot())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Graph {
    pub(crate) puzzle: Arc<Puzzle>,
    pub(crate) graph: graph::Graph,
}

impl Graph {
    /// The graph for Graphviz. A node shows its distance, and its position is its tooltip.
    ///
    /// ```
    /// # use puzzengine::*;
    /// assert!(Puzzle::load("floppy")?.graph(&Default::default())?.dot().starts_with("digraph"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dot(&self) -> String {
        self.written(|out| {
            let moves = self.moves().map(|text| edge_label(&text)).collect_vec();
            writeln!(out, "digraph {} {{", quoted(&self.puzzle.title))?;
            writeln!(out, "  node [shape=circle];")?;
            for (id, &(ref position, distance)) in self.graph.nodes.iter().enumerate() {
                let position = quoted(&self.puzzle.write_position(position));
                let shape = if distance == 0 { ", shape=doublecircle" } else { "" };
                writeln!(
                    out,
                    "  n{id} [label={distance}, distance={distance}, tooltip={position}{shape}];"
                )?;
            }
            for &Edge { from, to, term } in &self.graph.edges {
                writeln!(
                    out,
                    "  n{from} -> n{to} [{}, cost={}];",
                    moves[term], self.graph.terms[term].1
                )?;
            }
            writeln!(out, "}}")
        })
    }

    /// The graph for Gephi, yEd, NetworkX and igraph.
    ///
    /// ```
    /// # use puzzengine::*;
    /// let graph = Puzzle::load("floppy")?.graph(&Default::default())?;
    /// assert_eq!(graph.graphml().matches("<node ").count(), 192);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn graphml(&self) -> String {
        let data = |key: &str, text: &str| {
            format!(r#"<data key="{key}">{}</data>"#, escape(printable(text)))
        };
        self.written(|out| {
            writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
            for (key, owner, sort) in [
                ("title", "graph", "string"),
                ("position", "node", "string"),
                ("distance", "node", "int"),
                ("solved", "node", "boolean"),
                ("move", "edge", "string"),
                ("cost", "edge", "int"),
            ] {
                writeln!(
                    out,
                    r#"  <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{sort}"/>"#
                )?;
            }
            writeln!(out, r#"  <graph id="positions" edgedefault="directed">"#)?;
            writeln!(out, "    {}", data("title", &self.puzzle.title))?;
            for (id, &(ref position, distance)) in self.graph.nodes.iter().enumerate() {
                let facts = data("position", &self.puzzle.write_position(position))
                    + &data("distance", &distance.to_string())
                    + &data("solved", &(distance == 0).to_string());
                writeln!(out, r#"    <node id="n{id}">{facts}</node>"#)?;
            }
            let facts = self.moves().zip(&self.graph.terms);
            let facts =
                facts.map(|(text, term)| data("move", &text) + &data("cost", &term.1.to_string()));
            let facts = facts.collect_vec();
            for &Edge { from, to, term } in &self.graph.edges {
                writeln!(
                    out,
                    r#"    <edge source="n{from}" target="n{to}">{}</edge>"#,
                    facts[term]
                )?;
            }
            writeln!(out, "  </graph>\n</graphml>")
        })
    }

    fn moves(&self) -> impl Iterator<Item = String> {
        self.graph.terms.iter().map(|term| self.puzzle.write_sequence(&term.0))
    }

    fn written(&self, write: impl FnOnce(&mut String) -> fmt::Result) -> String {
        let mut text = String::new();
        write(&mut text).expect("a string takes any text");
        text
    }
}

/// A long term is cut short, and given in full as the tooltip.
fn edge_label(term: &str) -> String {
    match term.char_indices().nth(MAX_LABEL_CHARACTERS) {
        Some((end, _)) => {
            format!("label={}, tooltip={}", quoted(&format!("{}…", &term[..end])), quoted(term))
        }
        None => format!("label={}", quoted(term)),
    }
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || "\u{FFFE}\u{FFFF}".contains(c), " ")
}

/// Graphviz reads both escapes and entities in a label. It joins strings that have a `+` between.
fn quoted(text: &str) -> String {
    let mut parts = vec![String::new()];
    for character in printable(text).chars() {
        let part = parts.last_mut().expect("there is a part");
        match character {
            '\\' | '"' => part.extend(['\\', character]),
            '&' => part.push_str("&amp;"),
            _ => part.push(character),
        }
        if part.len() >= DOT_STRING_BYTES {
            parts.push(String::new());
        }
    }
    format!("\"{}\"", parts.join("\" + \""))
}
