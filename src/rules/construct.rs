//! The constructs and operators that a rule can name.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Construct {
    Assert,
    Assignment,
    AugmentedAssignment,
    Break,
    Class,
    Comprehension,
    Continue,
    DictLiteral,
    Do,
    For,
    Global,
    Goto,
    If,
    Import,
    Lambda,
    ListLiteral,
    Loop,
    NestedFunction,
    New,
    Nonlocal,
    Recursion,
    Return,
    SetLiteral,
    Slice,
    Struct,
    Subscript,
    Switch,
    Ternary,
    Throw,
    Try,
    Unsafe,
    While,
    With,
    Yield,
}

/// Each with its description and its spellings. Those with capitals are the nodes of Python's `ast`.
const CONSTRUCTS: [(Construct, &str, &[&str]); 34] = [
    (Construct::Assert, "`assert`", &["assert"]),
    (Construct::Assignment, "an assignment", &["assignment", "assignments", "=", "Assign"]),
    (
        Construct::AugmentedAssignment,
        "an augmented assignment",
        &["augmented assignment", "AugAssign"],
    ),
    (Construct::Break, "`break`", &["break"]),
    (Construct::Class, "a class", &["class", "classes"]),
    (Construct::Comprehension, "a comprehension", &["comprehension", "comprehensions"]),
    (Construct::Continue, "`continue`", &["continue"]),
    (Construct::DictLiteral, "a dictionary literal", &["dict literal"]),
    (Construct::Do, "a `do` loop", &["do", "do while", "do-while"]),
    (Construct::For, "a `for` loop", &["for", "For"]),
    (Construct::Global, "a global variable", &["global"]),
    (Construct::Goto, "`goto`", &["goto"]),
    (Construct::If, "an `if` statement", &["if", "If"]),
    (Construct::Import, "an import", &["import", "imports", "include", "#include"]),
    (Construct::Lambda, "a lambda", &["lambda", "lambdas", "closure"]),
    (Construct::ListLiteral, "a list literal", &["list literal"]),
    (Construct::Loop, "a loop", &["loop", "loops"]),
    (Construct::NestedFunction, "a nested function", &["nested function"]),
    (Construct::New, "`new`", &["new"]),
    (Construct::Nonlocal, "`nonlocal`", &["nonlocal"]),
    (Construct::Recursion, "recursion", &["recursion", "Recursion"]),
    (Construct::Return, "`return`", &["return"]),
    (Construct::SetLiteral, "a set literal", &["set literal"]),
    (Construct::Slice, "a slice", &["slice", "slices", "slicing"]),
    (Construct::Struct, "a struct", &["struct"]),
    (Construct::Subscript, "a subscript", &["subscript", "[]"]),
    (Construct::Switch, "a `switch` or `match`", &["switch", "match"]),
    (Construct::Ternary, "a conditional expression", &["ternary", "?:", "IfExp"]),
    (Construct::Throw, "`throw` or `raise`", &["throw", "raise"]),
    (Construct::Try, "a `try` statement", &["try", "catch", "except"]),
    (Construct::Unsafe, "`unsafe`", &["unsafe"]),
    (Construct::While, "a `while` loop", &["while", "While"]),
    (Construct::With, "a `with` statement", &["with"]),
    (Construct::Yield, "`yield`", &["yield"]),
];

const OPERATORS: &str = "+ - * / // % ** @ << >> >>> & | ^ ~ && || ! == != === !== < <= > >= ++ -- \
    += -= *= /= //= %= **= <<= >>= >>>= &= |= ^= and or not in is instanceof";

impl Construct {
    pub fn named(word: &str) -> Option<Construct> {
        CONSTRUCTS.iter().find(|(_, _, words)| words.contains(&word)).map(|entry| entry.0)
    }

    pub fn describe(self) -> &'static str {
        CONSTRUCTS.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    pub fn covers(self, found: Construct) -> bool {
        match self {
            Construct::Loop if found == Construct::For => true,
            Construct::Loop | Construct::While if found == Construct::Do => true,
            Construct::Loop if found == Construct::While => true,
            Construct::Assignment if found == Construct::AugmentedAssignment => true,
            _ => self == found,
        }
    }
}

pub fn is_operator(text: &str) -> bool {
    OPERATORS.split(' ').any(|operator| operator == text)
}

/// Whether a rule about `operator` is about the one that was `found`.
pub fn operator_covers(operator: &str, found: &str) -> bool {
    let (operator, found) = (usual_spelling(operator), usual_spelling(found));
    let is_comparison = matches!(found, "<=" | ">=" | "!=");
    operator == found || (!is_comparison && found.strip_suffix('=') == Some(operator))
}

fn usual_spelling(operator: &str) -> &str {
    match operator {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "not in" => "in",
        "is not" => "is",
        "xor" => "^",
        "bitand" => "&",
        "bitor" => "|",
        "compl" => "~",
        "not_eq" => "!=",
        other => other,
    }
}
