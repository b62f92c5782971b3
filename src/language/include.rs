//! A file's statements, with those of each included file in its place.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};

use puzzengine_model::Value;

use super::built_in::built_in;
use super::diagnostic::{Diagnostic, Diagnostics};
use super::family::{Expander, Parameter, settle_parameters};
use super::files::{Content, Files, Found, Identity, Translation, not_the_namesake, too_much_text};
use super::keyword::Keyword;
use super::limits::{MAX_BYTES, MAX_FILES};
use super::slide::Slides;
use super::source::{Source, Span};
use super::statement::Statement;
use super::syntax::{Node, Shape, parse_file};

/// All that a puzzle's files say.
#[derive(Default)]
pub(super) struct Definition {
    pub title: Option<String>,
    /// Where that title is written.
    pub titled_in: Option<Span>,
    pub parameters: Vec<(String, Value)>,
    /// The path in each `include`, and the file that it leads to.
    pub included: Vec<(Span, Arc<Source>)>,
    /// Each with the number of includes that lead to it.
    statements: Vec<(Statement, usize)>,
    slides: Slides,
}

/// Tells the files of one definition apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(*const Source);

impl FileId {
    pub(super) fn of(span: &Span) -> Self {
        Self(Arc::as_ptr(&span.as_written().source))
    }
}

impl Definition {
    /// Reads `source`, which is the file `found` unless it was given as text, with `settings` for
    /// its parameters.
    pub(super) fn gather(
        files: &dyn Files,
        source: &Arc<Source>,
        found: Option<&Found>,
        settings: &[(String, Value)],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let (includes, included, known, entries, parameters) = Default::default();
        let mut gatherer = Gatherer {
            files,
            diagnostics,
            includes,
            included,
            known,
            entries,
            parameters,
            bytes: 0,
        };
        let file = gatherer.add_file(source, found);
        let titled_in = gatherer.read(file, found.and_then(Found::folder), 0);
        let Gatherer { included, entries, parameters, .. } = gatherer;

        let is_lost =
            |(entry, _): &(Entry, _)| matches!(entry, Err(Keyword::Parameter | Keyword::Include));
        let place = (&Source::new(&source.name, "").whole(), entries.iter().any(is_lost));
        let scope = settle_parameters(&parameters, settings, place, diagnostics);
        let (parameters, mut expander) = (scope.values(), Expander::new(scope));
        diagnostics.parameters = parameters.iter().map(|(name, _)| name.clone()).collect();
        let title = titled_in.as_ref().map(|it| expander.title(it.text()));
        let mut definition = Self { title, titled_in, parameters, included, ..Self::default() };
        for (entry, depth) in entries {
            let lost = match entry {
                Ok(node) => definition.add(&node, depth, &mut expander, diagnostics).err(),
                Err(keyword) => Some(keyword),
            };
            definition.statements.extend(lost.map(|keyword| (Statement::Broken(keyword), depth)));
        }
        definition
    }

    /// Adds what `node` stands for. The error is the sort of statement that was lost.
    fn add(
        &mut self,
        node: &Node,
        depth: usize,
        expander: &mut Expander,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Keyword> {
        let first = &node.children[0];
        // A `{` or `=` that has slipped to the next line is part of the error just reported.
        if first.shape != Shape::Word
            && matches!(self.statements.last(), Some((Statement::Broken(_), _)))
        {
            return Ok(());
        }
        if !expander.applies_to(node) {
            self.push(node, depth, diagnostics);
            return Ok(());
        }
        // A loop, like an include, may have held statements of any sort.
        let sort = Keyword::from_word(first.span.text()).unwrap_or(Keyword::Include);
        for node in expander.expand(node, diagnostics).ok_or(sort)? {
            self.push(&node, depth, diagnostics);
        }
        Ok(())
    }

    fn push(&mut self, node: &Node, depth: usize, diagnostics: &mut Diagnostics) {
        let statements = match Statement::parse(node, diagnostics) {
            Some(Statement::Slide(slide)) => self.slides.write_out(&slide, diagnostics),
            other => Vec::from_iter(other),
        };
        self.statements.extend(statements.into_iter().map(|statement| (statement, depth)));
    }

    /// Puts statements that others stand for before all the rest.
    pub(super) fn prepend(&mut self, statements: Vec<Statement>) {
        self.statements.splice(..0, statements.into_iter().map(|statement| (statement, 0)));
    }

    /// Puts statements in the place of the first that they stand for.
    pub(super) fn insert_after(
        &mut self,
        is_cause: impl Fn(&Statement) -> bool,
        statements: Vec<Statement>,
    ) {
        if let Some((at, &(_, depth))) = self.statements.iter().find_position(|it| is_cause(&it.0))
        {
            self.statements.splice(at + 1..at + 1, statements.into_iter().map(|it| (it, depth)));
        }
    }

    /// Adds the statements of our own `text`, which give way to those of any file.
    pub(super) fn append_text(&mut self, name: &str, text: &str) {
        let nodes = parse_file(&Source::new(name, text)).unwrap_or_default();
        let nodes = nodes.iter().filter(|node| node.shape == Shape::Statement);
        let statements =
            nodes.filter_map(|node| Statement::parse(node, &mut Diagnostics::default()));
        self.statements.extend(statements.map(|statement| (statement, usize::MAX)));
    }

    pub(super) fn append_built_in(&mut self, paths: &[&str]) {
        paths
            .iter()
            .filter_map(|path| built_in(path))
            .for_each(|(name, text)| self.append_text(name, text));
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Statement) -> bool) {
        self.statements.retain(|(statement, _)| keep(statement));
    }

    /// The same for the statements of included files.
    pub(super) fn retain_included(&mut self, keep: impl Fn(&Statement) -> bool) {
        self.statements.retain(|(statement, depth)| *depth == 0 || keep(statement));
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.statements.iter().map(|(statement, _)| statement)
    }

    pub(super) fn statements_with_depth(&self) -> &[(Statement, usize)] {
        &self.statements
    }

    /// The file of `span`, and each that includes it, however indirectly.
    pub(super) fn files_leading_to(&self, span: &Span) -> HashSet<FileId> {
        let edges = self.included.iter().map(|it| (FileId(Arc::as_ptr(&it.1)), FileId::of(&it.0)));
        let mut includers = edges.into_group_map();
        let (mut files, mut waiting) = (HashSet::new(), vec![FileId::of(span)]);
        while let Some(file) = waiting.pop() {
            files.insert(file);
            waiting.extend(includers.remove(&file).unwrap_or_default());
        }
        files
    }

    /// Whether a statement of this sort may have been lost to an error.
    pub(super) fn may_lack(&self, keyword: Keyword) -> bool {
        self.statements().any(|statement| {
            matches!(*statement, Statement::Broken(broken) if broken == keyword || broken == Keyword::Include)
        })
    }
}

/// A statement that waits for the parameters' values, or the sort of one that had an error.
type Entry = Result<Node, Keyword>;

struct Gatherer<'a> {
    files: &'a dyn Files,
    diagnostics: &'a mut Diagnostics,
    /// An edge leads from a file to one that it includes.
    includes: DiGraph<Arc<Source>, ()>,
    included: Vec<(Span, Arc<Source>)>,
    known: HashMap<Identity, NodeIndex>,
    entries: Vec<(Entry, usize)>,
    parameters: Vec<(Parameter, usize)>,
    bytes: usize,
}

impl Gatherer<'_> {
    fn add_file(&mut self, source: &Arc<Source>, found: Option<&Found>) -> NodeIndex {
        let file = self.includes.add_node(Arc::clone(source));
        self.known.extend(found.map(|found| (found.identity(), file)));
        self.bytes += source.text.len();
        file
    }

    /// Adds a file's statements. Returns its title, or else the first that it includes.
    fn read(&mut self, file: NodeIndex, folder: Option<&Path>, depth: usize) -> Option<Span> {
        let nodes =
            parse_file(&self.includes[file]).map_err(|error| self.lose_file(error, depth)).ok()?;
        let (mut own_title, mut included_title) = (None, None);
        for node in nodes.into_iter().filter(|node| node.shape == Shape::Statement) {
            if !Keyword::from_word(node.children[0].span.text()).is_some_and(Keyword::is_fixed) {
                self.entries.push((Ok(node), depth));
                continue;
            }
            match Statement::parse(&node, self.diagnostics) {
                Some(Statement::Title(title)) => match &own_title {
                    None => own_title = Some(title),
                    Some(first) => self.diagnostics.push(
                        Diagnostic::error(&title, "the puzzle already has a title")
                            .with_related(first, "the first title")
                            .with_hint("keep one `puzzle` statement"),
                    ),
                },
                Some(Statement::Include(path)) => match self.include(file, folder, &path, depth) {
                    Ok(title) => included_title = included_title.or(title),
                    Err(error) => self.lose_file(error, depth),
                },
                Some(Statement::Parameter(each)) => self.parameters.push((each, depth)),
                Some(Statement::Broken(keyword)) => self.entries.push((Err(keyword), depth)),
                _ => {}
            }
        }
        own_title.or(included_title)
    }

    fn lose_file(&mut self, error: Diagnostic, depth: usize) {
        self.diagnostics.push(error);
        self.entries.push((Err(Keyword::Include), depth));
    }

    fn include(
        &mut self,
        from: NodeIndex,
        folder: Option<&Path>,
        path: &Span,
        depth: usize,
    ) -> Result<Option<Span>, Diagnostic> {
        let found = Found::find_included(self.files, folder, path)?;
        // A file may build on the built-in puzzle whose name it has.
        if let Some(namesake) = found.namesake(self.files, folder)
            && !self.known.contains_key(&namesake.identity())
        {
            self.diagnostics.push(not_the_namesake(path.text(), path));
        }
        if let Some(&file) = self.known.get(&found.identity()) {
            if let Some((_, chain)) = astar(&self.includes, file, |to| to == from, |_| 1, |_| 0) {
                let names = chain.iter().chain([&file]).map(|&file| &self.includes[file].name);
                let hint = format!("break the cycle {}", names.format(" → "));
                self.diagnostics.push(
                    Diagnostic::error(path, format!("`{path}` includes itself")).with_hint(hint),
                );
            }
            self.included.push((path.clone(), Arc::clone(&self.includes[file])));
            return Ok(None);
        }
        if self.includes.node_count() == MAX_FILES {
            let message = format!("the definition is past the limit of {MAX_FILES} files");
            return Err(Diagnostic::error(path, message).with_hint("join some of them"));
        }
        if self.bytes > MAX_BYTES {
            return Err(too_much_text(path));
        }
        let source = match found.read_included(self.files, path)? {
            Content::Own(source) => source,
            Content::Foreign(Translation { original, text, diagnostics }) => {
                diagnostics.into_iter().for_each(|each| self.diagnostics.push(each));
                self.included.push((path.clone(), Arc::clone(&original)));
                if text.is_none() {
                    self.entries.push((Err(Keyword::Include), depth));
                }
                Source::new(format!("{} (as .puz)", original.name), &text.unwrap_or_default())
            }
        };
        let file = self.add_file(&source, Some(&found));
        self.includes.add_edge(from, file, ());
        self.included.push((path.clone(), Arc::clone(&self.includes[file])));
        if self.bytes > MAX_BYTES {
            return Err(too_much_text(path));
        }
        Ok(self.read(file, found.folder(), depth + 1))
    }
}
