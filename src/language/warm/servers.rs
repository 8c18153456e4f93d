//! The server of each runtime, and the command that starts it for one program.

use std::sync::Arc;

use super::Served;
use crate::language::additions::OWN_FOLDER;
use crate::language::{BuildKind, Language, Program, Source, Toolbox};
use crate::sandbox::Files;
use crate::syntax::Grammar;
use crate::text;

const JAVA_SOURCES: [(&str, &str); 4] = [
    ("Server.java", include_str!("java/Server.java")),
    ("Loader.java", include_str!("java/Loader.java")),
    ("Exits.java", include_str!("java/Exits.java")),
    ("Compiler.java", include_str!("java/Compiler.java")),
];

impl Toolbox {
    /// Whether programs in this language can have a server here.
    pub(in crate::language) fn has_server_for(&self, language: &Language) -> bool {
        self.is_warm && self.machine.policy.can_keep_servers() && language.has_server
    }

    pub(in crate::language) fn serve(&self, program: &Program) -> Option<Served> {
        let Source { language, additions, compiled, .. } = &program.source;
        if !self.has_server_for(language) || additions.run.is_some() {
            return None;
        }
        let mut command = additions.run_command(language, false);
        let (mut files, start) = (program.files.clone(), command.pop()?);
        let mut add = |name: &str, content: &str| {
            files.insert(format!("{OWN_FOLDER}/warm/{name}"), content.into());
            command.extend([format!("{{folder}}/{OWN_FOLDER}/warm/{name}"), start.clone()]);
        };
        let grammar = language.grammar()?;
        match grammar {
            Grammar::Python => {
                add("server.py", include_str!("server.py"));
                command.push(additions.requirements.packages.join(" "));
            }
            // Its driver loads files, and a module has no scope of its own in a context.
            Grammar::JavaScript
                if program.source.binding.is_some()
                    || text::has_extension(compiled[0].as_ref(), "mjs") =>
            {
                return None;
            }
            Grammar::JavaScript => add("server.cjs", include_str!("server.cjs")),
            Grammar::Java => {
                files.extend(self.java_server(language)?);
                command.extend(["leastcase.warm.Server".to_owned(), start]);
            }
            _ => return None,
        }
        Some(Served {
            program: Arc::new(Program { files, ..program.clone() }),
            command,
            hosts_program: grammar != Grammar::Python,
            can_be_typed_to: grammar != Grammar::JavaScript,
        })
    }

    /// The classes of Java's servers. `None` if this JDK cannot build them.
    pub(super) fn java_server(&self, language: &Arc<Language>) -> Option<Files> {
        let build = || {
            let mut source = Source::blank(Arc::clone(language));
            for (name, content) in JAVA_SOURCES {
                source.files.insert(name.to_owned(), content.into());
                source.compiled.push(name.to_owned());
            }
            (source.class, source.additions.builds_cold) = ("Server".to_owned(), true);
            let built = self.build_unproven(&source, BuildKind::Normal, true).ok()?;
            let classes = built.files.iter().filter(|(name, _)| name.ends_with(".class"));
            Some(classes.map(|(name, content)| (name.to_owned(), content.to_vec())).collect())
        };
        self.java_servers.get(self.key(language).ok()?, build)
    }
}
