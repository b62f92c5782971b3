//! The three ways to give a position.

use clap::{Args, ValueEnum};
use puzzengine::{Error, ErrorKind, Position, Puzzle};

use super::common::Common;
use super::failure::Failure;
use super::subject::note_member;

#[derive(Args)]
#[group(multiple = false)]
pub(super) struct GivenPosition {
    /// The position that this sequence makes from the solved one
    #[arg(long, value_name = "SEQUENCE")]
    scramble: Option<String>,
    /// The position that these cycles make, as if by taking the puzzle apart: "(a+3) (b c)"
    #[arg(long)]
    cycles: Option<String>,
    /// What lies in each slot: "corners: blue red+1 c3; edges: grey green"; or facelets; or the
    /// address of a page from `play`
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Form {
    Scramble,
    Cycles,
    Position,
}

const FORMS: [Form; 3] = [Form::Scramble, Form::Cycles, Form::Position];

impl GivenPosition {
    /// The position, if one was given.
    pub(super) fn read(
        &self,
        puzzle: &Puzzle,
        common: &Common,
    ) -> Result<Option<Position>, Failure> {
        let texts = [&self.scramble, &self.cycles, &self.position];
        let given =
            FORMS.into_iter().zip(texts).find_map(|(form, text)| Some((form, text.as_ref()?)));
        let Some((form, text)) = given else { return Ok(None) };
        let position = form.read_or_redirect(puzzle, text)?;
        note_member(puzzle, position.puzzle(), common);
        Ok(Some(position))
    }
}

impl From<Form> for puzzengine::Form {
    fn from(form: Form) -> Self {
        match form {
            Form::Scramble => Self::Scramble,
            Form::Cycles => Self::Cycles,
            Form::Position => Self::Position,
        }
    }
}

impl Form {
    /// If `text` is in another form, the error names the flag for that one.
    fn read_or_redirect(self, puzzle: &Puzzle, text: &str) -> Result<Position, Error> {
        let read = |form: Self| puzzle.position(puzzengine::Form::from(form).given(text));
        read(self).map_err(|error| {
            let Some(meant) = FORMS.into_iter().find(|&other| read(other).is_ok()) else {
                return error.into();
            };
            let ((flag, wanted), (meant_flag, found)) =
                (self.flag_and_content(), meant.flag_and_content());
            let message =
                format!("`{flag}` takes {wanted}, but this is {found}; give it as `{meant_flag}`");
            Error::new(ErrorKind::Input, message)
        })
    }

    fn flag_and_content(self) -> (&'static str, &'static str) {
        match self {
            Self::Scramble => ("--scramble", "a sequence of moves"),
            Self::Cycles => ("--cycles", "a list of cycles"),
            Self::Position => ("--position", "the pieces of each orbit"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(form: Form, text: &str) -> Result<String, String> {
        let puzzle = Puzzle::load("dualcircle").unwrap();
        let position = form.read_or_redirect(&puzzle, text).map_err(|error| error.to_string())?;
        Ok(position.to_string())
    }

    #[test]
    fn each_form_is_read_by_its_own_flag_and_sent_there_by_the_others() {
        let turned = "red: red red red red red red; blue: blue+1 blue blue blue blue blue";
        for (own, text) in FORMS.into_iter().zip(["R", "(g+1)", turned]) {
            for form in FORMS {
                match read(form, text) {
                    Ok(position) => assert_eq!((form, position.as_str()), (own, turned)),
                    Err(error) => assert!(
                        form != own
                            && error
                                .ends_with(&format!("give it as `{}`", own.flag_and_content().0)),
                        "{error}"
                    ),
                }
            }
        }
    }
}
