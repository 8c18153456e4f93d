//! The keys of a `[languages.ID]` table.

use super::error_patterns::FAMILY_NAMES;
use crate::document::{Entry, Flag, Number, OneOf, Shape, Size, Text, Whole, settings};
use crate::syntax::Grammar;
use crate::text::MIB;

settings! {
    LanguageKeys {
        /// The name in messages.
        name: &'a str = Text;
        /// The extensions of its source files.
        extensions: Entry<'a> = Shape::texts();
        /// The command that builds {sources} into {out}.
        build: Entry<'a> = Shape::texts();
        /// The command that runs the program from {folder}.
        run: Entry<'a> = Shape::texts();
        /// A command that starts faster than `run`, used only while shrinking.
        quick_run: Entry<'a> = Shape::texts();
        /// Environment variables, as NAME=value.
        env: Entry<'a> = Shape::texts();
        /// Multiplies every time limit.
        time_factor: f64 = Number(0.1..=100.0);
        /// Added to every memory limit, for the runtime itself.
        extra_memory: u64 = Size(0..=4096 * MIB);
        /// A program that does nothing, to tell a broken toolchain from a student's fault.
        probe: &'a str = Text;
        /// Whose error messages it has.
        errors: &'static str = OneOf(&FAMILY_NAMES.map(|name| (name, name)));
        /// A build with sanitizers or line numbers.
        debug_build: Entry<'a> = Shape::texts();
        /// A C++ header that GCC compiles once for all builds, or "" for none.
        precompiled_header: Entry<'a> = Shape::Text;
        /// Also run the debug build on a wrong answer.
        debug_wrong_answers: bool = Flag;
        /// How many runs shrinking may use.
        explain_runs: u32 = Whole(20..=100_000);
        /// Advice for a program whose input or output is slow.
        fast_io: &'a str = Text;
        /// Names in a #! line that mean this language.
        interpreters: Entry<'a> = Shape::texts();
        /// Extensions of files that are passed along but not compiled.
        companions: Entry<'a> = Shape::texts();
        /// The built-in parser that finds a source's start and its imports.
        syntax: Grammar = OneOf(&Grammar::NAMES);
        /// A regular expression that finds the file in which a program starts.
        entry: Entry<'a> = Shape::Text;
        /// A regular expression whose first group names a file that a source needs.
        imports: Entry<'a> = Shape::Text;
        /// A regular expression that decides between languages with one extension.
        recognise: Entry<'a> = Shape::Text;
        /// An extension that a source gets if it matches the regular expression.
        saved_as: Entry<'a> = Shape::Text.named();
        /// A regular expression whose first group names a source's encoding.
        encoding_comment: Entry<'a> = Shape::Text;
        /// Name files after their public class, and find the class with main.
        java_names: bool = Flag;
    }
}
