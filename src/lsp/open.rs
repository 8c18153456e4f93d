//! One open document, and how its state is shown.

use std::path::PathBuf;
use std::time::Instant;

use gen_lsp_types::{
    CodeLensRefreshRequest, Diagnostic, DiagnosticSeverity, PublishDiagnosticsNotification,
    PublishDiagnosticsParams,
};
use serde::Serialize;

use super::client::{Client, inform, notify, notify_of};
use super::job::{Context, Finding};
use super::place::Role;
use super::progress::Progress;
use crate::judge::Verdict;
use crate::sandbox::Cancel;
use crate::session::Graded;
use crate::{report, text};

/// The parameters of `leastcase/status`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    uri: &'a str,
    problem: Option<&'a str>,
    state: &'static str,
    verdict: Option<Verdict>,
    score: Option<f64>,
    max_score: Option<f64>,
    message: Option<&'a str>,
    counterexample: Option<Example<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    input: &'a str,
    expected: &'a str,
    actual: &'a str,
}

pub struct Open {
    pub uri: String,
    pub path: PathBuf,
    /// With `\n` line ends.
    pub text: String,
    pub context: Context,
    pub finding: Finding,
    /// At most one job is in flight, and at most one waits.
    pub flight: Option<Flight>,
    pub is_waiting: bool,
    /// Whether the editor has any diagnostic of ours for it.
    is_marked: bool,
}

pub struct Flight {
    pub id: u64,
    pub cancel: Cancel,
    /// Set once the client has accepted its token.
    pub progress: Option<Progress>,
    pub tested: usize,
    /// A result that is not final, and when to show it if nothing better has come.
    pub interim: Option<(Box<Graded>, Instant)>,
}

impl Open {
    pub fn new(uri: String, path: PathBuf, text: String) -> Self {
        Self {
            uri,
            path,
            text,
            context: Context::default(),
            finding: Finding::Nothing,
            flight: None,
            is_waiting: false,
            is_marked: false,
        }
    }

    pub fn problem(&self) -> Option<&str> {
        if let Role::Solution(id) = &self.context.role { Some(id) } else { None }
    }

    pub fn graded(&self) -> Option<&Graded> {
        if let Finding::Checked(checked) = &self.finding { Some(&checked.graded) } else { None }
    }

    pub fn sample(&self) -> Option<&String> {
        if let Finding::Mistakes(_, sample) = &self.finding { sample.as_ref() } else { None }
    }

    pub fn is_checking(&self) -> bool {
        self.problem().is_some()
            && (self.is_waiting
                || self.flight.as_ref().is_some_and(|flight| !flight.cancel.is_cancelled()))
    }

    /// The line, from 0, that a failure is shown on.
    pub fn failing_line(&self) -> usize {
        let location = self.graded().and_then(Graded::location);
        let own = location.filter(|location| self.path.ends_with(&location.file));
        // An empty line would leave nothing to underline.
        own.map_or_else(|| self.first_line(), |location| location.line - 1)
    }

    pub fn first_line(&self) -> usize {
        self.text.lines().position(|line| !line.trim().is_empty()).unwrap_or(0)
    }

    /// Tells the editor all that is known. A file that is nothing to us gets silence.
    pub fn publish(&mut self, client: &mut Client) {
        let diagnostics = self.diagnostics(client);
        let is_ours = !matches!(self.context.role, Role::Stranger | Role::Unassigned);
        let has_news = !matches!(self.finding, Finding::Nothing);
        if std::mem::replace(&mut self.is_marked, !diagnostics.is_empty()) || has_news {
            let uri = self.uri.as_str().into();
            notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                uri,
                version: None,
                diagnostics,
            });
        }
        if is_ours && client.abilities.refreshes_lenses {
            client.request::<CodeLensRefreshRequest>((), None);
        }
        if client.abilities.wants_status {
            if self.problem().is_some() {
                notify_of("leastcase/status", self.status());
            }
        } else if let Some(graded) =
            self.graded().filter(|graded| graded.judgement.verdict == Verdict::Accepted)
        {
            inform(format!("{}, {}", report::headline(graded), graded.message()));
        }
    }

    /// Takes back all that was shown.
    pub fn retract(&mut self, client: &mut Client) {
        (self.finding, self.flight, self.is_waiting) = (Finding::Nothing, None, false);
        self.publish(client);
    }

    fn diagnostics(&self, client: &Client) -> Vec<Diagnostic> {
        let diagnostic = |range, severity, message: String| Diagnostic {
            range,
            severity: Some(severity),
            source: Some("leastcase".to_owned()),
            message: message.into(),
            code: None,
            code_description: None,
            tags: None,
            related_information: None,
            data: None,
        };
        let line = client.encoding.line(&self.text, self.failing_line());
        match &self.finding {
            Finding::Nothing => Vec::new(),
            Finding::JudgeError(error) => {
                vec![diagnostic(line, DiagnosticSeverity::Warning, error.clone())]
            }
            Finding::Checked(checked) => {
                let severity = match checked.graded.judgement.verdict {
                    Verdict::Accepted => return Vec::new(),
                    Verdict::JudgeError => DiagnosticSeverity::Warning,
                    _ => DiagnosticSeverity::Error,
                };
                let mut failure = diagnostic(line, severity, report::summary(&checked.graded));
                failure.code = Some(checked.graded.judgement.verdict.names().0.to_owned().into());
                vec![failure]
            }
            Finding::Mistakes(mistakes, _) => {
                let one = |mistake: &crate::document::Mistake| {
                    let range = if mistake.span == (0..0) {
                        line
                    } else {
                        client.encoding.range(&self.text, &mistake.span)
                    };
                    let words: Vec<String> = [&mistake.message]
                        .into_iter()
                        .chain(&mistake.help)
                        .map(text::escape)
                        .collect();
                    diagnostic(range, DiagnosticSeverity::Error, words.join("; "))
                };
                mistakes.iter().map(one).collect()
            }
        }
    }

    fn status(&self) -> Status<'_> {
        let graded = self.graded();
        let state = match &self.finding {
            _ if self.is_checking() => "checking",
            Finding::Nothing => "none",
            _ => "done",
        };
        let (verdict, message) = match &self.finding {
            Finding::JudgeError(error) => (Some(Verdict::JudgeError), Some(error.as_str())),
            _ => (graded.map(|graded| graded.judgement.verdict), graded.map(Graded::message)),
        };
        let example = graded.and_then(|graded| graded.explanation.counterexample.as_ref());
        Status {
            uri: &self.uri,
            problem: self.problem(),
            state,
            verdict,
            score: graded.and_then(|graded| graded.judgement.score),
            max_score: graded.and_then(|graded| graded.max_score),
            message,
            counterexample: example.map(|example| Example {
                input: &example.input,
                expected: &example.expected,
                actual: &example.actual,
            }),
        }
    }
}

/// However a flight ends, its programs stop.
impl Drop for Flight {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
