//! The public interface. The command is built on nothing else.

mod algs;
mod analysis;
mod answer;
mod batch;
mod cache;
mod cases;
mod count;
mod diameter;
mod error;
mod export;
mod family;
mod lines;
mod method;
mod permutations;
mod picture;
mod position;
mod publish;
mod puzzle;
mod ranks;
mod rewriting;
mod rotation_hint;
mod sample;
mod scramble;
mod sequence;
mod solver;
mod teaching;

pub use algs::{Algs, AlgsOptions};
pub use analysis::Format;
pub use answer::{Answer, Outcome};
pub use batch::{Batch, Line};
pub use cache::Cache;
pub use cases::{Cases, CasesOptions};
pub use count::{Count, CountOptions};
pub use diameter::{Diameter, DiameterCheck, DiameterOptions, DiameterPlan};
pub use error::{Error, ErrorKind};
pub use export::{FileFormat, GraphOptions};
pub(crate) use family::{Choice, Stretch, simple_near};
pub use family::{Comparison, Family, Setting, Study};
pub use method::{Method, MethodOptions};
pub use permutations::Permutations;
pub use picture::{DrawOptions, PageOptions, View};
pub use position::{Form, Given, Position};
pub use publish::PublishOptions;
pub use puzzle::Puzzle;
pub use ranks::Ranks;
pub use sample::{SampleOptions, Samples};
pub use scramble::{Scramble, ScrambleOptions, Scrambler};
pub use sequence::Sequence;
pub use solver::{SolveOptions, Solver, SolvingError};

pub use puzzengine_group::GroupTooLarge;
///
/// ```
/// let count = puzzengine::Puzzle::load("dualcircle")?.count()?;
/// assert_eq!(count.laws()[0].modulus(), 6);
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_group::laws::Law;
///
/// ```
/// let (abort, puzzle) = (puzzengine::Abort::default(), puzzengine::Puzzle::load("3x3x3")?);
/// abort.trigger();
/// let counting = std::thread::spawn(move || {
///     abort.watch();
///     puzzle.count()
/// });
/// assert!(counting.join().is_err());
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_model::Abort;
///
/// ```
/// use puzzengine::{AnalysisOptions, Control, Cutoff, Puzzle};
///
/// let mut options = AnalysisOptions::default();
/// options.control = Control::default().with_memory(1 << 30);
/// options.control.cancel();
/// let analysis = Puzzle::load("novice")?.analyze(&options)?;
/// assert_eq!(analysis.tables[0].cutoff, Some(Cutoff::Interrupted));
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_model::Control;
pub use puzzengine_model::Value;
///
/// ```
/// use puzzengine::{Activity, AnalysisOptions, Control, Event, Puzzle};
///
/// let mut options = AnalysisOptions::default();
/// options.control = Control::default().with_listener(|event| {
///     if let Event::Progress { activity: Activity::Level { depth, .. }, share } = event {
///         println!("{:.0}% lie within depth {depth}", 100.0 * share);
///     }
/// });
/// Puzzle::load("floppy")?.analyze(&options)?;
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_model::{Activity, Event};
pub use puzzengine_search::analysis::AnalysisError;
///
/// ```
/// use puzzengine::{AnalysisOptions, Puzzle};
///
/// let analysis = Puzzle::load("dualcircle")?.analyze(&{
///     let mut options = AnalysisOptions::default();
///     options.max_depth = Some(1);
///     options
/// })?;
/// let printed = "metric turn: 362,797,056 positions, first levels only\n   0 1\n   1 10";
/// assert_eq!(analysis.tables[0].to_string(), printed);
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_search::analysis::{Analysis, AnalysisOptions, Coverage, Cutoff, Table};
///
/// ```
/// let analysis = puzzengine::Puzzle::load("rashkey")?.analyze(&Default::default())?;
/// let antipode = &analysis.tables[0].antipodes[0];
/// assert!(antipode.optimal && antipode.scramble.is_some());
/// assert_eq!(analysis.joint.expect("both metrics reach all").rows, "step");
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_search::analysis::{Example, Hardest, Joint};
pub use puzzengine_search::count::CountError;
///
/// ```
/// assert_eq!(puzzengine::Engine::TwoBit.name(), "two-bit");
/// # Ok::<(), puzzengine::Error>(())
/// ```
pub use puzzengine_search::plan::Engine;
pub use puzzengine_search::store::StorageError;
