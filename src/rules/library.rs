//! What is known of each language's standard library.

use super::program::Certainty;
use crate::syntax::Grammar;

const PYTHON_BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes \
    callable chr classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter \
    float format frozenset getattr globals hasattr hash help hex id input int isinstance issubclass \
    iter len list locals map max memoryview min next object oct open ord pow print property quit \
    range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip";

const PYTHON_TYPES: &str = "bytearray bytes Counter defaultdict deque dict float frozenset int list \
    OrderedDict set str tuple";

const RUST_TYPES: &str =
    "BinaryHeap BTreeMap BTreeSet HashMap HashSet LinkedList String Vec VecDeque";

const JAVA_LANG: &str = "AutoCloseable Boolean Byte Character CharSequence Class Cloneable \
    Comparable Deprecated Double Enum Float FunctionalInterface Integer Iterable Long Math Number \
    Object Override Process ProcessBuilder Record Runnable Runtime SafeVarargs Short StrictMath \
    String StringBuffer StringBuilder SuppressWarnings System Thread Throwable Void";

const JAVA_UTIL: &str = "AbstractCollection AbstractList AbstractMap AbstractQueue \
    AbstractSequentialList AbstractSet ArrayDeque ArrayList Arrays Base64 BitSet Calendar Collection \
    Collections Comparator ConcurrentModificationException Date Deque Dictionary \
    EmptyStackException Enumeration EnumMap EnumSet Formatter GregorianCalendar HashMap HashSet \
    Hashtable IdentityHashMap InputMismatchException Iterator LinkedHashMap LinkedHashSet LinkedList \
    List ListIterator Locale Map NavigableMap NavigableSet NoSuchElementException Objects Optional \
    OptionalDouble OptionalInt OptionalLong PriorityQueue Properties Queue Random RandomAccess \
    Scanner Set SortedMap SortedSet Spliterator SplittableRandom Stack StringJoiner StringTokenizer \
    Timer TreeMap TreeSet UUID Vector WeakHashMap";

/// What headers declare, less the names that other headers declare too, such as `max` and `swap`.
const HEADERS: [(&str, &str); 14] = [
    (
        "algorithm",
        "all_of any_of binary_search copy copy_if count count_if equal_range fill find find_if \
        for_each is_sorted lower_bound make_heap max_element merge min_element minmax_element \
        next_permutation none_of nth_element partial_sort partition pop_heap prev_permutation \
        push_heap remove_if replace reverse rotate shuffle sort sort_heap stable_sort transform \
        unique upper_bound",
    ),
    ("ctype.h", "isalnum isalpha isdigit islower ispunct isspace isupper isxdigit tolower toupper"),
    ("deque", "deque"),
    ("list", "list"),
    ("map", "map multimap"),
    (
        "math.h",
        "acos asin atan atan2 cbrt ceil cos exp fabs floor fmax fmin fmod hypot log log10 log2 pow \
        round sin sqrt tan trunc",
    ),
    ("numeric", "accumulate adjacent_difference gcd inner_product iota lcm partial_sum reduce"),
    ("queue", "priority_queue queue"),
    ("set", "multiset set"),
    ("stack", "stack"),
    (
        "stdio.h",
        "fclose fgetc fgets fopen fprintf fputc fputs fread fscanf fwrite getchar gets printf \
        putchar puts scanf snprintf sprintf sscanf",
    ),
    (
        "stdlib.h",
        "atof atoi atol bsearch calloc exit free malloc qsort rand realloc srand strtod strtol system",
    ),
    (
        "string.h",
        "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strcspn strdup strlen \
        strncat strncmp strncpy strpbrk strrchr strspn strstr strtok",
    ),
    ("vector", "vector"),
];

const C_HEADERS: &str =
    "assert ctype errno float limits math stdarg stddef stdint stdio stdlib string time";

/// Headers that hold more than the type that they are named after.
const TYPE_HEADERS: &str = "array bitset deque list map queue set stack string tuple unordered_map \
    unordered_set vector";

/// Functions that take a lambda to call it as part of their own work.
const CALL_THEIR_ARGUMENTS: &str = "accumulate all all_of allMatch and_then any any_of anyMatch \
    computeIfAbsent every filter find flat_map flatMap fold for_each forEach map map_or mapToInt max \
    min reduce some sorted transform";

pub fn calls_its_arguments(function: &str) -> bool {
    has(CALL_THEIR_ARGUMENTS, function)
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

pub fn is_python_builtin(name: &str) -> bool {
    has(PYTHON_BUILTINS, name)
}

/// A path without the parts that mean nothing, as in `builtins.sorted`.
pub fn plain(grammar: Grammar, path: &[String]) -> Vec<&str> {
    let mut parts = Vec::from_iter(path.iter().map(String::as_str));
    match (grammar, &parts[..]) {
        (Grammar::Python, ["builtins" | "__builtins__", _, ..])
        | (Grammar::JavaScript, ["globalThis" | "global", _, ..]) => {
            parts.remove(0);
        }
        (Grammar::Rust, ["core" | "alloc", ..]) => parts[0] = "std",
        _ => {}
    }
    if grammar == Grammar::JavaScript && parts.len() > 1 {
        parts.retain(|part| *part != "prototype");
    }
    parts
}

/// Where a name is from when nothing imports it. C++ finds `sort` by its arguments' types.
pub fn implicit_module(grammar: Grammar, name: &str) -> Option<&'static [&'static str]> {
    match (grammar, name) {
        (Grammar::C | Grammar::Cpp, _) => Some(&["std"]),
        (Grammar::Java, _) => Some(&["java", "lang"]),
        (Grammar::Rust, "Vec") => Some(&["std", "vec"]),
        (Grammar::Rust, "String") => Some(&["std", "string"]),
        (Grammar::Rust, "Box") => Some(&["std", "boxed"]),
        _ => None,
    }
}

/// Whether a wildcard import of `module`, one of `count`, is where `name` comes from.
pub fn offers(grammar: Grammar, module: &[&str], count: usize, name: &str) -> Certainty {
    // The built-in names that are not listed start with a capital or an underscore.
    let is_function = name.starts_with(char::is_lowercase);
    match (grammar, module) {
        (Grammar::Java, ["java", "util"]) => Certainty::of(has(JAVA_UTIL, name)),
        (Grammar::Java, ["java", "lang"]) => Certainty::of(has(JAVA_LANG, name)),
        (Grammar::Java, _) if has(JAVA_LANG, name) || has(JAVA_UTIL, name) => Certainty::No,
        (Grammar::Python, _) if is_python_builtin(name) => Certainty::No,
        (Grammar::Python, _) if count == 1 && is_function => Certainty::Yes,
        (Grammar::Rust, ["std", "collections"]) => {
            Certainty::of(has(RUST_TYPES, name) && !matches!(name, "String" | "Vec"))
        }
        _ => Certainty::Maybe,
    }
}

/// The type of what this function returns, where it surely is the library's.
pub fn type_made_by(grammar: Grammar, path: &[String]) -> Option<&str> {
    match (grammar, &plain(grammar, path)[..]) {
        (Grammar::Python, ["sorted"]) => Some("list"),
        (Grammar::Python, ["input"]) => Some("str"),
        (Grammar::Python, [name] | ["collections", name]) if has(PYTHON_TYPES, name) => Some(name),
        (Grammar::Rust, [.., name, "new" | "with_capacity" | "from"]) if has(RUST_TYPES, name) => {
            Some(name)
        }
        _ => None,
    }
}

/// Whether what follows this path is a method, as in `list.sort`, and not a module's function.
pub fn has_methods(grammar: Grammar, path: &[String]) -> Certainty {
    let parts = plain(grammar, path);
    let last = parts.last().copied().unwrap_or("");
    let is_type = last.starts_with(char::is_uppercase);
    match (grammar, &parts[..]) {
        (Grammar::JavaScript, _) | (Grammar::Python, ["sys", _, ..]) => Certainty::Yes,
        (Grammar::Python, _) if is_type || has(PYTHON_TYPES, last) => Certainty::Yes,
        (Grammar::Python, [_] | ["os", "path"]) => Certainty::No,
        (Grammar::Python, _) => Certainty::Maybe,
        (Grammar::Rust, _) => {
            Certainty::of(is_type || has("char f32 f64 i32 i64 i128 str u8 u32 u64 usize", last))
        }
        _ => Certainty::No,
    }
}

/// `string.h` for `cstring`.
pub fn usual_header(header: &str) -> String {
    match header.strip_prefix('c') {
        Some(stem) if has(C_HEADERS, stem) => format!("{stem}.h"),
        _ => header.to_owned(),
    }
}

pub fn is_named_after_a_type(header: &str) -> bool {
    has(TYPE_HEADERS, header)
}

/// `None` if the header's contents are not known.
pub fn header_declares(header: &str, name: &str) -> Option<bool> {
    HEADERS.iter().find(|(own, _)| *own == header).map(|(_, names)| has(names, name))
}
