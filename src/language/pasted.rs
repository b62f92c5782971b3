//! What comes along with a sequence or position that is copied from somewhere else.

use percent_encoding::percent_decode_str;
use puzzengine_model::Puzzle;

/// `text` with spaces in place of its `//` comments, and of the numbers that start a list's lines.
/// Every other byte keeps its place.
pub(super) fn without_asides(puzzle: &Puzzle, text: &str) -> String {
    let blanked = |line: &str| {
        let start = list_number(puzzle, line);
        let mut slashes = line.match_indices("//").map(|(at, _)| at);
        let end = slashes.find(|&at| !is_in_a_name(puzzle, line, at)).unwrap_or(line.len());
        format!("{:start$}{}{:after$}", "", &line[start..end], "", after = line.len() - end)
    };
    text.split('\n').map(blanked).collect::<Vec<_>>().join("\n")
}

/// Whether byte `at` of `line` is a part of a term's name. Other programs allow any signs in one.
fn is_in_a_name(puzzle: &Puzzle, line: &str, at: usize) -> bool {
    let (before, after) = line.split_at(at);
    puzzle.term_names().filter(|name| name.len() > 1).any(|name| {
        let mut splits = name.char_indices().map(|(nth, _)| name.split_at(nth));
        splits.any(|(head, tail)| after.starts_with(tail) && before.ends_with(head))
    })
}

/// The bytes of the `1.`, `2)`, `3:` or `E1.` that starts `line`, with the space before it.
pub(crate) fn list_number(puzzle: &Puzzle, line: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let trimmed = line.trim_start();
    // Competitions number their extra scrambles so.
    let number = trimmed.strip_prefix('E').unwrap_or(trimmed);
    let rest = number.trim_start_matches(is_digit);
    let label = &trimmed[..trimmed.len() - rest.len()];
    let is_plain = number.len() == trimmed.len();
    let is_label = rest.len() < number.len()
        && match rest.chars().next() {
            Some('.') => {
                !rest[1..].starts_with('.')
                    && (is_plain || !puzzle.term_names().any(|it| it == label))
            }
            Some(')' | '\t') => is_plain,
            Some(':') => is_plain && puzzle.orbits.iter().all(|orbit| orbit.name != label),
            _ => false,
        };
    let at = line.len() - rest.len();
    if is_label && !is_in_a_name(puzzle, line, at) { at + 1 } else { 0 }
}

/// The position that `text` holds, if it is a page's address or the end of one.
pub(crate) fn position_in_address(puzzle: &Puzzle, text: &str) -> Option<String> {
    let (page, position) = text.trim().split_once('#')?;
    let is_page = page.is_empty() || page.contains("://") || page.contains(".htm");
    let has_spaces = position.contains(char::is_whitespace);
    let position = percent_decode_str(position).decode_utf8_lossy();
    let (name, _) = position.split_once(':')?;
    // A comment has spaces, or starts with no orbit's name.
    let is_known = puzzle.orbits.iter().any(|orbit| orbit.name == name);
    (is_page && (!page.is_empty() || is_known && !has_spaces)).then(|| position.into())
}

/// `text` with spaces in place of the angle brackets around a list of generators, as in `<R, U>`.
pub(super) fn without_angle_brackets(text: &str) -> String {
    let blank = |c: char| " ".repeat(c.len_utf8());
    let (start, inside) = (text.len() - text.trim_start().len(), text.trim());
    let unbracketed =
        [('<', '>'), ('⟨', '⟩'), ('〈', '〉'), ('{', '}')].into_iter().find_map(|(open, close)| {
            let list = inside.strip_prefix(open)?.strip_suffix(close)?;
            Some(
                [&text[..start], &blank(open), list, &blank(close), &text[start + inside.len()..]]
                    .concat(),
            )
        });
    unbracketed.unwrap_or_else(|| text.into())
}
