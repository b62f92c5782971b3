//! The tests of the command and of the public interface, as one program, since each further one takes seconds to build.

mod algs;
mod analyze;
mod analyze_limits;
mod analyze_published;
mod cache;
mod cases;
mod cli;
mod common;
mod count_classes;
mod count_large;
mod derivation;
mod diameter;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod editing;
#[cfg(unix)]
mod environment;
mod explain;
mod families;
mod flags;
mod formats;
mod gap;
mod includes;
mod language_errors;
#[cfg(unix)]
mod large;
mod laws;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod method;
mod notation;
#[cfg(unix)]
mod output;
mod permutations;
mod pictures;
mod publish;
mod scramble;
mod shipped;
mod solids;
mod solve;
mod solve_batch;
mod solve_large;
mod solve_more;
