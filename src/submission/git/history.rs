//! Finds commits in a clone's history: the last before a deadline, those that it leaves out, and
//! the template's.

use std::collections::HashSet;

use chrono::{DateTime, FixedOffset};

use super::objects::{GitError, Objects};
use crate::text::{self, MIB};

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

/// Where the branch stood at the deadline, or `None` if every commit is late. What was merged into it
/// later does not count: that may be an update of the template, with none of the student's work.
pub fn last_before(objects: &mut Objects, deadline: Deadline) -> Result<Option<Commit>, GitError> {
    let is_in_time = |commit: &Commit| commit.committer.time <= deadline;
    Ok(first_parents(objects, is_in_time)?.pop().filter(is_in_time))
}

pub fn head(objects: &mut Objects) -> Result<Commit, GitError> {
    Commit::read(objects, "HEAD")
}

/// A commit that was written in time, but is no part of what is graded.
pub struct LeftOut {
    pub reason: String,
    /// It was written after the graded commit was made.
    pub is_newer: bool,
}

/// The newest such commit, on any branch.
pub fn left_out(
    objects: &mut Objects,
    graded: Option<&Commit>,
    deadline: Option<Deadline>,
) -> Result<Option<LeftOut>, GitError> {
    let is_in_time = |own: &Signature| deadline.is_none_or(|deadline| own.time <= deadline);
    let mut seen = HashSet::new();
    if let Some(graded) = graded {
        unseen_history(objects, &graded.id, &mut seen)?;
    }
    let branches = objects.branches()?.into_iter().map(|(id, name)| (id, Some(name)));
    let mut others = Vec::new();
    for (tip, branch) in [(head(objects)?.id, None)].into_iter().chain(branches) {
        let mut commits = unseen_history(objects, &tip, &mut seen)?;
        commits.retain(|own| is_in_time(&own.author) && own.author.email != CLASSROOM_BOT);
        others.extend(commits.into_iter().map(|commit| (commit, branch.clone())));
    }
    let Some((other, branch)) = others.into_iter().max_by_key(|(own, _)| own.author.time) else {
        return Ok(None);
    };
    let cause = match branch {
        Some(name) => {
            format!("is on the branch `{}`, which is not checked out", text::escape(name))
        }
        None if is_in_time(&other.committer) => "was merged after the deadline".to_owned(),
        None => "was written before the deadline, but amended or rebased after it".to_owned(),
    };
    Ok(Some(LeftOut {
        reason: format!("commit {} {cause}", &other.id[..12]),
        is_newer: graded.is_none_or(|graded| other.author.time > graded.committer.time),
    }))
}

/// `tip` and all that led to it, as far as the clone has them and they are not yet `seen`.
fn unseen_history(
    objects: &mut Objects,
    tip: &str,
    seen: &mut HashSet<String>,
) -> Result<Vec<Commit>, GitError> {
    let (mut commits, mut waiting) = (Vec::new(), vec![tip.to_owned()]);
    while let Some(id) = waiting.pop() {
        if seen.len() == MAX_COMMITS || !seen.insert(id.clone()) {
            continue;
        }
        match Commit::read(objects, &id) {
            Ok(commit) => {
                waiting.extend_from_slice(&commit.parents);
                commits.push(commit);
            }
            Err(GitError::Shallow) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(commits)
}

/// The tree of the first commit, if GitHub Classroom made that. A student who amends it keeps its
/// author, but becomes its committer.
pub fn template_tree(objects: &mut Objects) -> Option<String> {
    let root = first_parents(objects, |_| false).ok()?.pop()?;
    let is_untouched = [CLASSROOM_BOT, GITHUB].contains(&root.committer.email.as_str());
    if root.author.email == CLASSROOM_BOT && is_untouched { Some(root.tree) } else { None }
}

#[cfg(test)]
mod tests {
    use super::Commit;

    const SIGNED: &str = "author s001 <s001@example.edu> 1791270000 -0700\ncommitter s001 <s001@example.edu> 1791270060 +0530\n";

    #[test]
    fn a_commit_is_read_from_its_headers_alone() {
        let [id, tree, parent] = ["a", "b", "c"].map(|digit| digit.repeat(40));
        let content = format!("tree {tree}\nparent {parent}\n{SIGNED}\nparent {id}\n");
        let commit = Commit::parse(&id, &content).unwrap();
        assert_eq!((commit.tree, commit.parents), (tree, vec![parent]));
        assert_eq!(commit.author.time.to_rfc3339(), "2026-10-06T00:00:00-07:00");
        assert_eq!(commit.committer.time.to_rfc3339(), "2026-10-06T12:31:00+05:30");
    }

    #[test]
    fn a_tree_or_a_parent_that_is_no_id_is_refused() {
        let id = "a".repeat(40);
        for headers in ["tree HEAD:sum.py".to_owned(), format!("tree {id}\nparent HEAD~1")] {
            assert!(Commit::parse(&id, &format!("{headers}\n{SIGNED}")).is_none(), "{headers}");
        }
    }
}
