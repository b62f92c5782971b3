//! The column of each token. Extra spaces stay where the writer has made a table with them.

use std::ops::Range;

use super::lines::{Indent, Line, Token};

const INDENT: usize = 2;
/// A list that starts further right than this goes on one level in.
const MAX_HANGING: usize = 60;
/// Each line that loses its extra spaces may cost its neighbours theirs. After so many, all go.
const MAX_ROUNDS: usize = 16;

/// The columns that each token of a line covers.
type Cells = Vec<Range<usize>>;

/// The text of each line, and of the blank ones between them.
pub(super) fn write(mut lines: Vec<Line<'_>>) -> impl Iterator<Item = String> {
    let mut cells = place(&mut lines);
    for round in 0.. {
        let mut ragged: Vec<_> =
            (0..lines.len()).filter(|&line| !lines_up(&lines, &cells, line)).collect();
        if ragged.is_empty() {
            break;
        } else if round == MAX_ROUNDS {
            ragged = (0..lines.len()).collect();
        }
        for line in ragged {
            lines[line].tokens.iter_mut().for_each(|token| token.extra = 0);
        }
        cells = place(&mut lines);
    }
    lines.into_iter().zip(cells).flat_map(|(line, cells)| {
        let (mut text, mut end) = (String::new(), 0);
        for (token, cell) in line.tokens.iter().zip(cells) {
            text.extend(std::iter::repeat_n(' ', cell.start - end));
            text += token.text;
            end = cell.end;
        }
        line.follows_blank.then(String::new).into_iter().chain([text])
    })
}

fn place(lines: &mut [Line]) -> Vec<Cells> {
    let mut placed: Vec<Cells> = Vec::new();
    for Line { indent, tokens, .. } in lines {
        let mut end = match *indent {
            Indent::None => 0,
            Indent::Like { line } => placed[line][0].start,
            Indent::Within { line } => placed[line][0].start + INDENT,
            Indent::After { line, token, spaces } if placed[line][token].end <= MAX_HANGING => {
                placed[line][token].end + spaces
            }
            Indent::After { line, .. } => {
                tokens[0].extra = 0;
                placed[line][0].start + INDENT
            }
            Indent::Under => placed.last().and_then(|it| it.last()).map_or(0, |it| it.start),
        };
        let cells = tokens.iter().map(|token| {
            let start = end + token.spaces + token.extra;
            end = start + token.width;
            start..end
        });
        placed.push(cells.collect());
    }
    placed
}

/// Whether at least half of the tokens with extra spaces start or end like one of their sort on
/// the line above or below.
fn lines_up(lines: &[Line], cells: &[Cells], line: usize) -> bool {
    let (tokens, own) = (&lines[line].tokens, &cells[line]);
    if tokens.iter().all(|token| token.extra == 0) {
        return true;
    }
    // A blank line ends a table, but a line of comment does not.
    let is_code = |&other: &usize| !lines[other].tokens[0].text.starts_with('#');
    let above = (0..line).rev().take_while(|&it| !lines[it + 1].follows_blank).find(is_code);
    let below = (line + 1..lines.len()).take_while(|&it| !lines[it].follows_blank).find(is_code);
    let has_partner = |token: usize, edge: fn(&Range<usize>) -> usize| {
        above.iter().chain(&below).any(|&other| {
            let found = cells[other].binary_search_by_key(&edge(&own[token]), edge);
            found.is_ok_and(|it| sort(&lines[other].tokens[it]) == sort(&tokens[token]))
        })
    };
    let (aligned, stray): (Vec<_>, Vec<_>) =
        (0..tokens.len()).filter(|&it| tokens[it].extra > 0).partition(|&first| {
            // All that touches the token moves with it, as in `:=` or `a+1`.
            let touching = own[first..].windows(2).take_while(|it| it[0].end == it[1].start);
            has_partner(first, |it| it.start) || has_partner(first + touching.count(), |it| it.end)
        });
    aligned.len() >= stray.len()
}

/// Each bracket, `=` and `#` is a sort of its own.
fn sort(token: &Token) -> Option<char> {
    token.text.chars().next().filter(|&it| "()[]{}=#".contains(it))
}
