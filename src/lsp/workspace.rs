//! The open files, and what is known of each.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent, TextEdit, Uri,
    VersionedTextDocumentIdentifier,
};
use tempfile::TempDir;

use super::places::{Text, byte_as_written, is_untitled, path_of, uri_of};
use crate::formatter::tidy;
use crate::interop::AnyFormat;
use crate::language::survey::{Survey, read_syntax, read_text};
use crate::language::{Disk, Files, Source, Span};

#[derive(Default)]
pub(super) struct Workspace {
    buffers: BTreeMap<Uri, Buffer>,
    pub documents: BTreeMap<Uri, Document>,
    /// The URI and the positions of each source that has been asked for, by its name.
    located: RefCell<HashMap<String, (Uri, Rc<Text>)>>,
    /// Holds copies of built-in files, so that an editor can open them.
    copies: OnceCell<Option<TempDir>>,
}

/// A text as the editor has it.
struct Buffer {
    version: i32,
    text: String,
    /// What [`Files::identify`] gives for it.
    identity: Option<PathBuf>,
}

/// An open file, as last surveyed.
pub(super) struct Document {
    pub text: Rc<Text>,
    pub survey: Survey,
}

impl Workspace {
    pub(super) fn open(&mut self, uri: Uri, version: i32, text: String) {
        let identity = path_of(&uri).map(|path| identity(&path));
        self.buffers.insert(uri, Buffer { version, text, identity });
    }

    /// Whole texts are asked for, but some editors send only what has changed.
    pub(super) fn change(
        &mut self,
        file: VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) {
        for TextDocumentContentChangeEvent { range, text, .. } in changes {
            match (range, self.buffers.get_mut(&file.uri)) {
                (None, _) => self.open(file.uri.clone(), file.version, text),
                (Some(Range { start, end }), Some(buffer)) => {
                    let [start, end] = [start, end].map(|it| byte_as_written(&buffer.text, it));
                    buffer.text.replace_range(start..end.max(start), &text);
                    buffer.version = file.version;
                }
                (Some(_), None) => {}
            }
        }
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        self.buffers.remove(uri);
    }

    pub(super) fn version(&self, uri: &Uri) -> Option<i32> {
        self.buffers.get(uri).map(|buffer| buffer.version)
    }

    /// Reads every open file again, with all that it includes.
    pub(super) fn survey(&mut self) {
        self.located.take();
        let documents = self.buffers.iter().map(|(uri, buffer)| {
            let path = path_of(uri);
            let name = path.as_ref().map_or(uri.to_string(), |path| path.display().to_string());
            let text = Rc::new(Text::new(&name, &buffer.text));
            let mut survey = Survey::new(&AnyFormat::new(self), &text.source, path.as_deref());
            if path.is_none() && !is_untitled(uri) {
                // It has neighbours that cannot be read, such as those of a file in an old commit.
                // It may include them or be a part of one, so only its shape can be judged.
                let faults = read_syntax(&text.source).err();
                survey.diagnostics = faults.map_or(Vec::new(), |it| it.diagnostics().to_vec());
            }
            self.located.borrow_mut().insert(name, (uri.clone(), Rc::clone(&text)));
            (uri.clone(), Document { text, survey })
        });
        self.documents = documents.collect();
    }

    /// One edit of the whole text, or none if it is tidy or out of shape.
    pub(super) fn format(&self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let (old, text) = (&self.buffers.get(uri)?.text, &self.documents.get(uri)?.text);
        // The editor may hold something else there, which the edit would destroy.
        if old.contains(char::REPLACEMENT_CHARACTER) {
            return None;
        }
        let new = tidy("", old).ok()?;
        let whole = Range::new(Position::new(0, 0), text.position(text.source.text.len()));
        Some(Vec::from_iter((new != *old).then(|| TextEdit::new(whole, new))))
    }

    pub(super) fn locate(&self, span: &Span) -> Option<Location> {
        let (name, mut located) = (&span.source.name, self.located.borrow_mut());
        if !located.contains_key(name) {
            let (uri, written) = self.find(&span.source)?;
            located.insert(name.clone(), (uri, Rc::new(Text::new(name, &written))));
        }
        let (uri, text) = &located[name];
        Some(Location::new(uri.clone(), text.range(&span.bytes)))
    }

    /// Where an included source is, and its text as written there.
    fn find(&self, source: &Source) -> Option<(Uri, String)> {
        if let Some(name) = source.name.strip_suffix(" (built in)") {
            return Some((uri_of(&self.copy(name, &source.text)?)?, source.text.clone()));
        }
        let path = self.identify(Path::new(&source.name))?;
        Some(match self.buffer_at(&path) {
            Some((uri, buffer)) => (uri.clone(), buffer.text.clone()),
            None => {
                // An editor counts no byte-order mark in a file that it loads.
                let text = read_text(&path).unwrap_or_else(|_| source.text.clone());
                (uri_of(&path)?, text.trim_start_matches('\u{FEFF}').into())
            }
        })
    }

    fn copy(&self, name: &str, text: &str) -> Option<PathBuf> {
        let folder = self.copies.get_or_init(|| TempDir::with_prefix("puzzengine-").ok());
        let path = folder.as_ref()?.path().join(name);
        if !path.exists() {
            std::fs::create_dir_all(path.parent()?).ok()?;
            std::fs::write(&path, text).ok()?;
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }

    fn buffer_at(&self, identity: &Path) -> Option<(&Uri, &Buffer)> {
        self.buffers.iter().find(|(_, buffer)| buffer.identity.as_deref() == Some(identity))
    }
}

/// Unsaved text comes before the disk.
impl Files for Workspace {
    fn identify(&self, path: &Path) -> Option<PathBuf> {
        // Reading a pipe or a device could block the server for good.
        Some(identity(path)).filter(|path| path.is_file() || self.buffer_at(path).is_some())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.buffer_at(&identity(path)) {
            Some((_, buffer)) => Ok(buffer.text.clone().into()),
            None => Disk.read(path),
        }
    }
}

/// The canonical path, also of a file that is not saved yet.
fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.into())
}
