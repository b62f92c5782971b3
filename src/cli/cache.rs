//! `cache`: the tables that `solve` has kept.

use clap::{Args, ValueEnum};
use puzzengine::Cache;

use super::common::Common;
use super::failure::Failure;
use super::output::print_result;

#[derive(Args)]
pub(super) struct CacheCommand {
    #[arg(value_enum, default_value_t = Action::List)]
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Action {
    /// Show the folder and its tables
    List,
    /// Remove the tables, and nothing else in the folder
    Clear,
}

impl CacheCommand {
    pub(super) fn run(&self, common: &Common) -> Result<(), Failure> {
        let cache = Cache::of_user().ok_or_else(|| {
            Failure::storage("there is no home folder, so there is no cache".into())
        })?;
        print_result(
            &if self.action == Action::Clear { cache.clear() } else { cache.list() }?,
            common,
        )
    }
}
