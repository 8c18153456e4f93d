//! Finds commits in a clone's history: the last before a deadline, and the template's.

use std::collections::HashSet;

use chrono::{DateTime, FixedOffset};

use super::objects::{GitError, Objects};
use crate::text::MIB;

const MAX_COMMITS: usize = 100_000;
const CLASSROOM_BOT: &str = "66690702+github-classroom[bot]@users.noreply.github.com";
/// The committer of what is made through GitHub's own site or API.
const GITHUB: &str = "noreply@github.com";

/// The last second that is in time.
pub type Deadline = DateTime<FixedOffset>;

pub struct Commit {
    pub id: String,
    pub tree: String,
    parents: Vec<String>,
    author: Signature,
    pub committer: Signature,
}

pub struct Signature {
    email: String,
    pub time: DateTime<FixedOffset>,
}

impl Signature {
    /// `NAME <EMAIL> SECONDS ZONE`.
    fn parse(line: &str) -> Option<Self> {
        let (who, when) = line.rsplit_once('>')?;
        let (seconds, zone) = when.trim().split_once(' ')?;
        let time = DateTime::from_timestamp(seconds.parse().ok()?, 0)?;
        // The zone only says how to show the time.
        let time = zone.parse().map_or(time.fixed_offset(), |zone| time.with_timezone(&zone));
        Some(Self { email: who.rsplit_once('<')?.1.to_owned(), time })
    }
}

impl Commit {
    fn read(objects: &mut Objects, name: &str) -> Result<Self, GitError> {
        let object = objects.read(name, "commit", 16 * MIB).map_err(|error| match error {
            GitError::Lacks(_) if objects.is_shallow && name != "HEAD" => GitError::Shallow,
            other => other,
        })?;
        let content = object.content.unwrap_or_default();
        Self::parse(&object.id, &String::from_utf8_lossy(&content))
            .ok_or_else(|| GitError::Unreadable(format!("the commit {}", object.id)))
    }

    fn parse(id: &str, content: &str) -> Option<Self> {
        let headers = content.split('\n').take_while(|line| !line.is_empty());
        let all = |key| headers.clone().filter_map(move |line| line.strip_prefix(key));
        // Git would take anything else for an expression.
        let as_id = |other: &str| {
            let is_id = other.len() == id.len() && other.bytes().all(|own| own.is_ascii_hexdigit());
            if is_id { Some(other.to_owned()) } else { None }
        };
        Some(Self {
            id: id.to_owned(),
            tree: as_id(all("tree ").next()?)?,
            parents: all("parent ").map(as_id).collect::<Option<_>>()?,
            author: Signature::parse(all("author ").next()?)?,
            committer: Signature::parse(all("committer ").next()?)?,
        })
    }
}

/// The branch's own commits, from the newest back to the first that `is_far_enough`, or to its root.
fn first_parents(
    objects: &mut Objects,
    is_far_enough: impl Fn(&Commit) -> bool,
) -> Result<Vec<Commit>, GitError> {
    let (mut line, mut next) = (Vec::new(), Some("HEAD".to_owned()));
    while let Some(name) = next {
        if line.len() == MAX_COMMITS {
            return Err(GitError::TooLarge(format!("it has more than {MAX_COMMITS} commits")));
        }
        let commit = Commit::read(objects, &name)?;
        next = if is_far_enough(&commit) { None } else { commit.parents.first().cloned() };
        line.push(commit);
    }
    Ok(line)
}

pub struct AsOf {
    /// `None` if every commit is late.
    pub commit: Option<Commit>,
    /// Why newer work may have been in time too.
    pub doubt: Option<String>,
}

/// Where the branch stood at the deadline. What was merged into it later does not count: that may
/// be the instructor's own update of the template, which holds none of the student's work.
pub fn last_before(objects: &mut Objects, deadline: Deadline) -> Result<AsOf, GitError> {
    let is_in_time = |commit: &Commit| commit.committer.time <= deadline;
    let mut late = first_parents(objects, is_in_time)?;
    let commit = late.pop_if(|commit| is_in_time(commit));
    let is_newer = |time| {
        time <= deadline && commit.as_ref().is_none_or(|chosen| time > chosen.committer.time)
    };
    let doubt_of = |other: &Commit, what: &str| {
        format!("commit {} was written before the deadline, but {what} after it", &other.id[..12])
    };
    if let Some(rewritten) = late.iter().find(|other| is_newer(other.author.time)) {
        let doubt = Some(doubt_of(rewritten, "amended or rebased"));
        return Ok(AsOf { commit, doubt });
    }
    let mut seen: HashSet<String> = late.iter().map(|commit| commit.id.clone()).collect();
    let mut merged: Vec<String> =
        late.iter().flat_map(|commit| commit.parents.iter().skip(1).cloned()).collect();
    while let Some(id) = merged.pop() {
        if seen.len() >= MAX_COMMITS || !seen.insert(id.clone()) {
            continue;
        }
        let other = Commit::read(objects, &id)?;
        if is_newer(other.committer.time) {
            let doubt = Some(doubt_of(&other, "merged"));
            return Ok(AsOf { commit, doubt });
        }
        if !is_in_time(&other) {
            merged.extend(other.parents);
        }
    }
    Ok(AsOf { commit, doubt: None })
}

/// The tree of the first commit, if GitHub Classroom made that. A student who amends it keeps its
/// author, but becomes its committer.
pub fn template_tree(objects: &mut Objects) -> Option<String> {
    let root = first_parents(objects, |_| false).ok()?.pop()?;
    let is_untouched = [CLASSROOM_BOT, GITHUB].contains(&root.committer.email.as_str());
    if root.author.email == CLASSROOM_BOT && is_untouched { Some(root.tree) } else { None }
}
