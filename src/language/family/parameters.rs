//! A family's parameters, and their values.

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use puzzengine_model::Value;

use super::Fault;
use super::arithmetic::Scope;
use crate::language::cursor::Cursor;
use crate::language::diagnostic::{Diagnostic, Diagnostics};
use crate::language::orbits::declared_twice;
use crate::language::source::Span;
use crate::language::suggest::suggest;
use crate::language::syntax::{Node, Shape};

/// A statement such as `parameter n = 8 in 2..20`.
#[derive(Debug)]
pub(in crate::language) struct Parameter {
    name: Span,
    default: Vec<Node>,
    /// The word `in`, and what follows it.
    range: Vec<Node>,
}

impl Parameter {
    /// Reads what follows the `=`.
    pub(in crate::language) fn parse(name: Span, cursor: &mut Cursor) -> Result<Self, Diagnostic> {
        Scope::default().check_new(&name)?;
        cursor.peek().ok_or_else(|| cursor.expected("the parameter's usual value"))?;
        let nodes = cursor.rest();
        let (default, range) =
            nodes.split_at(nodes.iter().take_while(|it| it.span.text() != "in").count());
        Ok(Self { name, default: default.to_vec(), range: range.to_vec() })
    }

    fn check_range(&self, value: Value, scope: &Scope) -> Result<(), Fault> {
        let cursor = &mut Cursor::new(&self.range, &self.name);
        let Some(word) = cursor.take_word("in") else { return Ok(()) };
        let least = scope.evaluate(cursor)?;
        cursor.take(Shape::Dots).ok_or_else(|| {
            cursor.expected("`..`").with_hint("write a range as `in 2..20`, or as `in 2..`")
        })?;
        let most = cursor.peek().map(|_| scope.evaluate_all(cursor)).transpose()?;
        let (name, span) = (&self.name, word.through(cursor.last));
        let (bound, limit) = match most {
            _ if is_less(value, least) => ("least", least),
            Some(most) if is_less(most, value) => ("most", most),
            _ => return Ok(()),
        };
        let error = Diagnostic::error(
            &span,
            format!("`{name}` is {value}, but must be at {bound} {limit}"),
        );
        Err(Some(error.with_hint(format!("choose another value, as in `--set {name}={limit}`"))))
    }
}

/// Gives each parameter its value from `settings`, or else the default of the outermost file that
/// declares it. Each comes with its depth among the includes. A setting's errors are placed at `file`.
pub(in crate::language) fn settle_parameters(
    declared: &[(Parameter, usize)],
    settings: &[(String, Value)],
    (file, incomplete): (&Span, bool),
    diagnostics: &mut Diagnostics,
) -> Scope {
    let mut outermost: IndexMap<&str, (&Parameter, usize)> = IndexMap::new();
    for (each, depth) in declared {
        let first = outermost.entry(each.name.text()).or_insert((each, *depth));
        if first.0.name.same_source(&each.name) && !std::ptr::eq(first.0, each) {
            diagnostics.push(declared_twice(
                "parameter",
                each.name.text(),
                &each.name,
                &first.0.name,
            ));
        } else if *depth < first.1 {
            *first = (each, *depth);
        }
    }
    for (name, _) in
        settings.iter().filter(|(name, _)| !incomplete && !outermost.contains_key(name.as_str()))
    {
        let error =
            Diagnostic::error(file, format!("`--set` names the unknown parameter `{name}`"));
        diagnostics.push(error.with_hint(suggest(name, "parameters", outermost.keys().copied())));
    }

    let mut uses = DiGraph::<&Parameter, ()>::new();
    outermost.values().for_each(|&(each, _)| _ = uses.add_node(each));
    for user in uses.node_indices() {
        let mut nodes: Vec<&Node> = uses[user].default.iter().collect();
        while let Some(node) = nodes.pop() {
            nodes.extend(&node.children);
            if let Some(used) = outermost.get_index_of(node.span.text()) {
                uses.add_edge(user, NodeIndex::new(used), ());
            }
        }
    }
    let parameters = outermost.keys().map(|&name| (name.into(), None)).collect();
    let mut scope = Scope { parameters, incomplete, round: None };
    for circle in kosaraju_scc(&uses) {
        let Parameter { name, default, .. } = uses[circle[0]];
        if circle.len() > 1 || uses.contains_edge(circle[0], circle[0]) {
            let error = Diagnostic::error(name, format!("parameter `{name}` is defined by itself"));
            diagnostics.push(error.with_hint("give it a number"));
        } else {
            let usual = scope.evaluate_all(&mut Cursor::new(default, name));
            let set = settings.iter().rfind(|(set, _)| set == name.text());
            let value = set.map_or(usual.clone(), |&(_, set)| of_its_sort(name, set, usual.ok()));
            scope.parameters[circle[0].index()] = accept(value, diagnostics);
        }
    }
    for (each, _) in declared {
        let value = scope.parameters[each.name.text()];
        scope.parameters[each.name.text()] =
            value.filter(|&value| accept(each.check_range(value, &scope), diagnostics).is_some());
    }
    scope
}

/// The value that is `set`, as a decimal if the `usual` one is.
fn of_its_sort(name: &Span, set: Value, usual: Option<Value>) -> Result<Value, Fault> {
    match (usual, set) {
        (Some(Value::Decimal(_)), _) => Ok(Value::Decimal(set.decimal())),
        (Some(Value::Whole(usual)), Value::Decimal(_)) => {
            let error =
                Diagnostic::error(name, format!("`{name}` is a whole number, and cannot be {set}"));
            Err(Some(error.with_hint(format!(
                "for decimals, declare it with a point: `parameter {name} = {usual}.0`"
            ))))
        }
        _ => Ok(set),
    }
}

fn is_less(one: Value, other: Value) -> bool {
    one.whole()
        .zip(other.whole())
        .map_or(one.decimal() < other.decimal(), |(one, other)| one < other)
}

fn accept<T>(result: Result<T, Fault>, diagnostics: &mut Diagnostics) -> Option<T> {
    result.map_err(|fault| fault.map(|error| diagnostics.push(error))).ok()
}
