//! Makes the calls of one case in a Rust program. `driver/protocol.rs` gives the format.

use std::any::Any;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::convert::{TryFrom, TryInto};
use std::fmt::Write as _;
use std::hash::Hash;
use std::io::Write as _;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Mutex;

/// The nodes of a linked list nest too, so only the grader can hold a tree to less.
const MAX_DEPTH: usize = 150_000;
const MAX_UNIT_MEMBERS: usize = 1000;

/// A value as it was read. A map's entries are pairs, and a node has its fields as items.
pub struct Value {
    tag: u8,
    text: &'static str,
    pub items: Vec<Value>,
}

/// Why a call has no result.
pub enum Stop {
    Missing,
    Misfit,
    Endless,
    /// It returned this in place of one.
    Failed(&'static str),
}

pub type Done<T = ()> = Result<T, Stop>;
pub type Object = Option<Box<dyn Any>>;

type Words = std::str::SplitAsciiWhitespace<'static>;

fn number<T: std::str::FromStr>(words: &mut Words) -> T {
    words.next().and_then(|word| word.parse().ok()).expect("a number")
}

fn read(words: &mut Words) -> Value {
    let word = words.next().expect("a value");
    let (tag, text) = (word.as_bytes()[0], &word[1..]);
    let count = match tag {
        b'[' | b'(' | b'{' | b':' => text.parse().expect("a count"),
        b'>' => 2,
        b'^' => 3,
        _ => 0,
    };
    let pair = |words: &mut Words| Value { tag: b'(', text, items: vec![read(words), read(words)] };
    let items = (0..count).map(|_| if tag == b':' { pair(words) } else { read(words) }).collect();
    Value { tag, text, items }
}

impl Value {
    pub fn get<T: Take>(&self) -> Done<T> {
        T::take(self)
    }

    fn parsed<T: std::str::FromStr>(&self, tags: &str) -> Done<T> {
        self.fields(tags, 0)?;
        self.text.parse().map_err(|_| Stop::Misfit)
    }

    /// Its items, if it has one of these tags and that many.
    pub fn fields(&self, tags: &str, count: usize) -> Done<&[Value]> {
        if tags.as_bytes().contains(&self.tag) && self.items.len() == count {
            Ok(&self.items)
        } else {
            Err(Stop::Misfit)
        }
    }

    fn collect<T: Take, All: std::iter::FromIterator<T>>(&self, tags: &str) -> Done<All> {
        if self.tag == b's' {
            let text: String = self.get()?;
            return T::split(&text).map(|items| items.into_iter().collect());
        }
        self.fields(tags, self.items.len())?.iter().map(Value::get).collect()
    }
}

/// A type that an argument can have.
pub trait Take: Sized {
    fn take(value: &Value) -> Done<Self>;

    /// A string as a list of this type.
    fn split(_text: &str) -> Done<Vec<Self>> {
        Err(Stop::Misfit)
    }
}

/// The words of the current call.
#[derive(Default)]
pub struct Line {
    text: String,
    depth: usize,
}

impl Line {
    pub fn word(&mut self, word: impl std::fmt::Display) -> Done {
        let _ = write!(self.text, " {}", word);
        Ok(())
    }

    fn string(&mut self, text: &str) -> Done {
        self.text.push_str(" s");
        text.bytes()
            .try_for_each(|byte| write!(self.text, "{:02x}", byte))
            .map_err(|_| Stop::Misfit)
    }

    pub fn put<T: Give + ?Sized>(&mut self, value: &T) -> Done {
        if self.depth == MAX_DEPTH {
            return Err(Stop::Endless);
        }
        self.depth += 1;
        value.give(self)?;
        self.depth -= 1;
        Ok(())
    }
}

/// A type that a result can have.
pub trait Give {
    fn give(&self, line: &mut Line) -> Done;
}

macro_rules! numbers {
    ($tags:literal, $format:literal: $($type:ty)*) => {$(
        impl Take for $type {
            fn take(value: &Value) -> Done<Self> {
                value.parsed($tags)
            }
        }
        impl Give for $type {
            fn give(&self, line: &mut Line) -> Done {
                line.word(format_args!($format, self))
            }
        }
    )*};
}
numbers!("i", "i{}": i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
numbers!("if", "f{:?}": f32 f64);

macro_rules! simple {
    ($($type:ty: |$value:ident| $take:expr, |$this:ident, $line:ident| $give:expr;)*) => {$(
        impl Take for $type {
            fn take($value: &Value) -> Done<Self> {
                $take
            }
        }
        impl Give for $type {
            fn give(&self, $line: &mut Line) -> Done {
                let $this = self;
                $give
            }
        }
    )*};
}
simple! {
    (): |value| value.fields("z", 0).map(drop), |_this, line| line.word("z");
    bool: |value| Ok(value.parsed::<u8>("b")? == 1), |this, line| line.word(if *this { "b1" } else { "b0" });
    String: |value| from_hex(value), |this, line| line.string(this);
}

fn from_hex(value: &Value) -> Done<String> {
    value.fields("s", 0)?;
    let byte = |at: usize| u8::from_str_radix(&value.text[at..at + 2], 16).expect("hexadecimal");
    String::from_utf8((0..value.text.len()).step_by(2).map(byte).collect())
        .map_err(|_| Stop::Misfit)
}

impl Take for char {
    fn take(value: &Value) -> Done<Self> {
        char::try_from(value.parsed::<u32>("c")?).map_err(|_| Stop::Misfit)
    }

    fn split(text: &str) -> Done<Vec<Self>> {
        Ok(text.chars().collect())
    }
}

impl Give for char {
    fn give(&self, line: &mut Line) -> Done {
        line.word(format_args!("c{}", u32::from(*self)))
    }
}

impl Give for str {
    fn give(&self, line: &mut Line) -> Done {
        line.string(self)
    }
}

// A reference inside a collection is to something that is never freed.
impl Take for &'static str {
    fn take(value: &Value) -> Done<Self> {
        Ok(Box::leak(from_hex(value)?.into_boxed_str()))
    }
}

impl<T: Take> Take for &'static [T] {
    fn take(value: &Value) -> Done<Self> {
        Ok(value.get::<Vec<T>>()?.leak())
    }
}

impl<T: Take> Take for &'static T {
    fn take(value: &Value) -> Done<Self> {
        Ok(Box::leak(Box::new(value.get()?)))
    }
}

macro_rules! wrappers {
    ($($type:ident),*) => {$(
        impl<T: Take> Take for $type<T> {
            fn take(value: &Value) -> Done<Self> {
                value.get().map($type::new)
            }
        }
    )*};
}
wrappers!(Box, Rc, RefCell);

macro_rules! pointers {
    ($($type:ty),*) => {$(
        impl<T: Give + ?Sized> Give for $type {
            fn give(&self, line: &mut Line) -> Done {
                (**self).give(line)
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>, Rc<T>);

impl<T: Give> Give for RefCell<T> {
    fn give(&self, line: &mut Line) -> Done {
        self.borrow().give(line)
    }
}

impl<T: Take> Take for Option<T> {
    fn take(value: &Value) -> Done<Self> {
        if value.tag == b'z' {
            Ok(None)
        } else {
            value.get().map(Some)
        }
    }
}

impl<T: Give> Give for Option<T> {
    fn give(&self, line: &mut Line) -> Done {
        match self {
            Some(value) => value.give(line),
            None => line.word("z"),
        }
    }
}

macro_rules! collections {
    ($($type:ident $tags:literal $($bound:ident)*;)*) => {$(
        impl<T: Take $(+ $bound)*> Take for $type<T> {
            fn take(value: &Value) -> Done<Self> {
                value.collect::<T, Self>($tags)
            }
        }
        impl<T: Give> Give for $type<T> {
            fn give(&self, line: &mut Line) -> Done {
                line.word(format_args!("{}{}", &$tags[..1], self.len()))?;
                self.iter().try_for_each(|item| line.put(item))
            }
        }
    )*};
}
collections! { Vec "[({"; VecDeque "[("; LinkedList "[("; HashSet "{" Eq Hash; BTreeSet "{" Ord; }

impl<T: Give> Give for [T] {
    fn give(&self, line: &mut Line) -> Done {
        line.word(format_args!("[{}", self.len()))?;
        self.iter().try_for_each(|item| line.put(item))
    }
}

impl<T: Take, const N: usize> Take for [T; N] {
    fn take(value: &Value) -> Done<Self> {
        value.get::<Vec<T>>()?.try_into().map_err(|_| Stop::Misfit)
    }
}

impl<T: Give, const N: usize> Give for [T; N] {
    fn give(&self, line: &mut Line) -> Done {
        self[..].give(line)
    }
}

macro_rules! maps {
    ($($type:ident $($bound:ident)*;)*) => {$(
        impl<K: Take $(+ $bound)*, V: Take> Take for $type<K, V> {
            fn take(value: &Value) -> Done<Self> {
                value.collect::<(K, V), Self>(":")
            }
        }
        impl<K: Give, V: Give> Give for $type<K, V> {
            fn give(&self, line: &mut Line) -> Done {
                line.word(format_args!(":{}", self.len()))?;
                self.iter().try_for_each(|(key, value)| line.put(key).and_then(|()| line.put(value)))
            }
        }
    )*};
}
maps! { HashMap Eq Hash; BTreeMap Ord; }

macro_rules! tuples {
    ($($count:literal: $($type:ident $index:tt)*;)*) => {$(
        impl<$($type: Take),*> Take for ($($type,)*) {
            fn take(value: &Value) -> Done<Self> {
                let items = value.fields("(", $count)?;
                Ok(($(items[$index].get()?,)*))
            }
        }
        impl<$($type: Give),*> Give for ($($type,)*) {
            fn give(&self, line: &mut Line) -> Done {
                line.word(concat!("(", $count))?;
                $(line.put(&self.$index)?;)*
                Ok(())
            }
        }
    )*};
}
tuples! { 2: A 0 B 1; 3: A 0 B 1 C 2; 4: A 0 B 1 C 2 D 3; 5: A 0 B 1 C 2 D 3 E 4; 6: A 0 B 1 C 2 D 3 E 4 F 5; }

/// The message and the place of the last panic.
static PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

fn error_line(texts: [&str; 3]) -> String {
    let mut line = Line { text: "e".to_owned(), depth: 0 };
    let _ = texts.iter().try_for_each(|text| line.string(text));
    line.text
}

/// The function that is written for each program.
pub type Call = fn(usize, &mut Object, &[Value], &mut Line) -> Done;

fn try_call(call: Call, member: usize, object: &mut Object, given: &[Value]) -> String {
    let mut line = Line { text: "r".to_owned(), depth: 0 };
    match panic::catch_unwind(AssertUnwindSafe(|| call(member, object, given, &mut line))) {
        Ok(Ok(())) => line.text,
        Ok(Err(Stop::Missing)) => "m".to_owned(),
        Ok(Err(Stop::Misfit)) => "x".to_owned(),
        Ok(Err(Stop::Endless)) => "o".to_owned(),
        Ok(Err(Stop::Failed(what))) => error_line([what, "", ""]),
        Err(_) => {
            let (message, place) = &*PANIC.lock().expect("the hook does not panic");
            error_line(["panic", message, place])
        }
    }
}

pub fn main(call: Call) {
    panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(payload.downcast_ref::<&str>().copied());
        let place = info.location().map(|place| format!("{}:{}", place.file(), place.line()));
        *PANIC.lock().expect("only this locks it") =
            (message.unwrap_or("").chars().take(500).collect(), place.unwrap_or_default());
    }));
    let mut results = std::fs::File::create(".leastcase-results").expect("the results' file");
    let calls = std::fs::read_to_string(".leastcase-calls").expect("the calls' file");
    let words = &mut Box::leak(calls.into_boxed_str()).split_ascii_whitespace();
    let header = read(words).items;
    let (unit, has_marks) =
        (header[0].text.parse::<usize>().expect("an index"), header[1].text == "1");
    let mut report = |line: &str| {
        if has_marks {
            print!("\x1e\x1f");
            let _ = std::io::stdout().flush();
        }
        results.write_all(format!("{}\n", line).as_bytes()).expect("the results can be written");
    };
    report("l");
    let (mut objects, mut may_call, mut total, mut line) =
        (<[Object; 8]>::default(), true, 0_i64, String::new());
    while let Some(word) = words.next() {
        match word {
            "call" => {
                let (member, slot, given): (usize, usize, _) =
                    (number(words), number(words), read(words));
                // Dropping a long list may overflow the stack, and is no part of any call.
                if member == 0 {
                    std::mem::forget(objects[slot].take());
                }
                let is_made = may_call && (member == 0 || objects[slot].is_some());
                line = if is_made {
                    try_call(
                        call,
                        unit * MAX_UNIT_MEMBERS + member,
                        &mut objects[slot],
                        &given.items,
                    )
                } else {
                    "-".to_owned()
                };
                report(&line);
            }
            "weigh" => {
                let result = line
                    .strip_prefix("r ")
                    .and_then(|rest| rest.split(' ').next()?[1..].parse::<i64>().ok());
                may_call &= result.is_some();
                total += number::<i64>(words) * result.unwrap_or(0);
            }
            "test" => {
                let is_inside = (number(words)..=number(words)).contains(&total);
                may_call &= is_inside == (words.next() == Some("1"));
                total = 0;
            }
            _ => may_call = true,
        }
    }
    std::process::exit(0);
}
