//! What `diameter` says to people: the bounds, a plan and a check.

use itertools::Itertools;
use puzzengine_model::Puzzle;
use puzzengine_model::wording::{counted, duration, grouped, list};
use puzzengine_solve::diameter::{Audit, Bounds, Forecast, Progress, Unfinished};

use super::analysis::{classes, shortest};
use super::parts::{Part, heading, unbroken};

/// A report names so many of a check's faults, and of a subgroup's terms.
const MAX_FAULTS: usize = 10;
const MAX_TERMS: usize = 24;

pub(crate) fn bounds_parts(puzzle: &Puzzle, bounds: &Bounds) -> Vec<Part> {
    let Bounds { metric, positions, lower, farthest, unfinished, cosets, .. } = bounds;
    let mut sentences = vec![verdict(bounds)];
    sentences.extend(unfinished.map(|why| format!("Incomplete: {}", reason(why))));
    sentences.extend(match (cosets, positions) {
        (Some(progress), _) => vec![subgroup(progress), done(progress)],
        (None, Some(all)) if unfinished.is_none() => {
            vec![format!("That is of all {}.", counted(all.clone(), "position"))]
        }
        (None, _) => Vec::new(),
    });
    let mut parts = vec![Part::Title(puzzle.title.clone()), Part::Heading(heading(puzzle, metric))];
    parts.extend(sentences.into_iter().map(Part::Sentence));
    if *lower > 0 && !farthest.is_empty() {
        let name = if unfinished.is_none() { "Antipodes" } else { "The farthest so far" };
        parts.push(Part::Heading(format!(
            "{name}: {} of the positions at distance {lower}",
            farthest.len()
        )));
        parts.extend(classes(
            farthest.iter().map(|it| (it, String::new())),
            &shortest(puzzle, metric, ""),
        ));
    }
    parts
}

fn verdict(bounds @ &Bounds { lower, upper, .. }: &Bounds) -> String {
    match upper {
        _ if bounds.diameter().is_some() => format!("The diameter is {lower}."),
        Some(upper) => {
            format!("The diameter is at least {lower} and at most {}.", grouped(&upper.into()))
        }
        None => format!("The diameter is at least {lower}. No upper bound is known."),
    }
}

fn reason(why: Unfinished) -> &'static str {
    match why {
        Unfinished::Time => "the time was up. With `--checkpoint`, the same command goes on.",
        Unfinished::Interrupted => {
            "stopped by an interrupt. With `--checkpoint`, the same command goes on."
        }
        Unfinished::Memory => "the memory is full; `--memory` allows more.",
        Unfinished::Part => {
            "this part is done. Put the files of all parts into one folder, and run the command on that without `--part`."
        }
        Unfinished::Size => {
            "the table does not fit, and no subgroup's cosets are few and small enough. A larger `--memory`, or a large disk for `--scratch`, may get further."
        }
    }
}

fn subgroup(Progress { subgroup, cosets, classes, largest, .. }: &Progress) -> String {
    let more =
        subgroup.len().checked_sub(MAX_TERMS).filter(|&it| it > 0).map(|it| format!("{it} more"));
    let terms = subgroup.iter().take(MAX_TERMS).map(|it| unbroken(it)).chain(more).collect_vec();
    let alike = (*classes as u64 != *cosets)
        .then(|| format!(" By symmetry, {} of them stand for all.", grouped(&(*classes).into())));
    format!(
        "The subgroup of {} has {}, of up to {}.{}",
        list(&terms),
        counted(*cosets, "coset"),
        counted(*largest, "position"),
        alike.unwrap_or_default()
    )
}

fn done(Progress { classes, done, within, covered, solved, elsewhere, .. }: &Progress) -> String {
    let how_many = match *done {
        0 => return "None is done.".into(),
        done if done == *classes => "All are done".into(),
        done => format!(
            "Of these, {} done",
            grouped(&done.into()) + if done == 1 { " is" } else { " are" }
        ),
    };
    let images = (*elsewhere > 0).then(|| {
        format!(", and {} of which a symmetric image was reached", grouped(&(*elsewhere).into()))
    });
    format!(
        "{how_many}: their {} lie within {within}. Spreading left {} for the solver{}.",
        counted(covered.clone(), "position"),
        grouped(&(*solved).into()),
        images.unwrap_or_default()
    )
}

pub(crate) fn forecast_parts(metric: &str, forecast: &Forecast) -> Vec<Part> {
    let Forecast::Cosets { progress, lower, sampled, loose, seconds } = forecast else {
        return Vec::new();
    };
    let sentences = [
        Some(format!("{} Each is kept as {}.", subgroup(progress), progress.board.name())),
        (progress.done > 0).then(|| done(progress)),
        Some(format!(
            "By a sample of {}, a pass takes about {} on {}. The diameter is at least {lower}.",
            counted(*sampled, "coset"),
            duration(*seconds),
            counted(rayon::current_num_threads(), "thread")
        )),
        (*loose > 0).then(|| {
            format!("{loose} of the sample stayed above that. Unless a farther position turns up, such cosets need further passes, which are slower.")
        }),
    ];
    let sentences = sentences.into_iter().flatten().map(Part::Sentence);
    [Part::Heading(format!("{metric}: by cosets"))].into_iter().chain(sentences).collect()
}

pub(crate) fn audit_parts(puzzle: &Puzzle, audit: &Audit) -> Vec<Part> {
    let Audit { bounds, sum, total, replayed, resolved, redone, faults } = audit;
    let boards = redone.iter().map(|board| board.name().to_owned()).unique().collect_vec();
    let compared = if sum == total {
        "which is the count".into()
    } else {
        format!("and the count is {}", grouped(total))
    };
    let sentences = [
        Some(match (audit.holds(), faults.len()) {
            (true, _) => format!("The record holds. {}", verdict(bounds)),
            (false, 0) => {
                "The record lacks some cosets, and no fault was found in the others.".into()
            }
            (false, faults) => {
                format!("The record does not hold: it has {}.", counted(faults, "fault"))
            }
        }),
        bounds.cosets.as_ref().map(subgroup),
        Some(format!(
            "The recorded cosets add up to {}, {compared}.",
            counted(sum.clone(), "position")
        )),
        Some(format!("Replayed: {} of positions that were left.", counted(*replayed, "solution"))),
        Some(format!(
            "Solved again by a full search: {} at the lower bound.",
            counted(*resolved, "position")
        )),
        (!redone.is_empty()).then(|| {
            format!("Covered again: {}, kept as {}.", counted(redone.len(), "coset"), list(&boards))
        }),
    ];
    let mut parts =
        vec![Part::Title(puzzle.title.clone()), Part::Heading(heading(puzzle, &bounds.metric))];
    parts.extend(sentences.into_iter().flatten().map(Part::Sentence));
    parts.extend((!faults.is_empty()).then(|| Part::Heading("Faults".into())));
    parts.extend(faults.iter().take(MAX_FAULTS).cloned().map(Part::Sentence));
    parts
}
