//! The scripts that are one edit smaller than a failing one. The fault shows in its last call.

use std::collections::BTreeSet;

use super::script::{Call, Script};
use crate::input::without_runs;
use crate::value::Value;

/// Edits of single calls, or of pairs, wait until there are no more calls than this.
const FEW: usize = 30;

impl Script {
    /// All are valid, as far as that is known without running them. The smallest comes first.
    pub fn smaller(&self) -> Vec<Script> {
        let mut edited = without_runs(&self.calls);
        edited.extend(self.without_a_method());
        edited.extend(self.with_values_replaced());
        if self.calls.len() <= FEW {
            edited.extend(self.without_two_calls());
            edited.extend(self.with_an_earlier_look());
            edited.extend(self.with_smaller_arguments());
        }
        let own_size = self.size();
        let mended = edited
            .into_iter()
            .filter_map(|calls| self.mended(calls))
            .map(|script| (script.size(), script.calls));
        let smaller: BTreeSet<_> =
            mended.filter(|(size, calls)| *size < own_size && !calls.is_empty()).collect();
        smaller.into_iter().map(|(_, calls)| self.with(calls)).collect()
    }

    fn keeping(&self, is_kept: impl Fn(usize, &Call) -> bool) -> Vec<Call> {
        self.calls
            .iter()
            .enumerate()
            .filter(|(index, call)| is_kept(*index, call))
            .map(|(_, call)| call.clone())
            .collect()
    }

    fn without_a_method(&self) -> impl Iterator<Item = Vec<Call>> {
        (1..self.unit.members.len()).map(|member| {
            self.keeping(|index, call| call.member != member || index + 1 == self.calls.len())
        })
    }

    /// A call that adds, and the one that removes the same, can only go together.
    fn without_two_calls(&self) -> Vec<Vec<Call>> {
        let pairs =
            (0..self.calls.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let differ = |&(first, second): &(usize, usize)| {
            self.calls[first].member != self.calls[second].member
        };
        pairs
            .filter(differ)
            .map(|(first, second)| self.keeping(|index, _| index != first && index != second))
            .collect()
    }

    /// Another method may show the fault sooner.
    fn with_an_earlier_look(&self) -> Vec<Vec<Call>> {
        let mut all = Vec::new();
        for (member, method) in self.unit.members.iter().enumerate().skip(1) {
            if method.returns.is_some() && method.parameters().is_empty() {
                for end in 1..self.calls.len() {
                    let look =
                        Call { member, object: self.calls[end - 1].object, arguments: Vec::new() };
                    all.push([&self.calls[..end], &[look]].concat());
                }
            }
        }
        all
    }

    fn with_smaller_arguments(&self) -> Vec<Vec<Call>> {
        let mut all = Vec::new();
        for (index, call) in self.calls.iter().enumerate() {
            for arguments in self.member(index).parameters.smaller(&call.arguments) {
                let mut calls = self.calls.clone();
                calls[index].arguments = arguments;
                all.push(calls);
            }
        }
        all
    }

    /// Edits of all values at once, for faults that rest on which of them are equal or larger.
    fn with_values_replaced(&self) -> Vec<Vec<Call>> {
        let mut leaves = BTreeSet::new();
        self.calls
            .iter()
            .flat_map(|call| &call.arguments)
            .for_each(|value| collect_leaves(value, &mut leaves));
        let numbers =
            Vec::from_iter(leaves.iter().filter_map(|leaf| {
                if let Value::Int(number) = leaf { Some(*number) } else { None }
            }));
        let rank = |number: i128| numbers.partition_point(|&other| other < number) as i128;
        let of_numbers: [&dyn Fn(i128) -> i128; 6] = [
            &|_| 0,
            &|_| 1,
            &|own| rank(own) - rank(0),
            &|own| rank(own) + 1,
            &|own| own / 10,
            &|own| own - own.signum(),
        ];
        let mut all = Vec::new();
        for change in of_numbers {
            all.push(self.replacing(&|leaf| {
                if let Value::Int(number) = leaf { Some(Value::Int(change(*number))) } else { None }
            }));
        }
        for old in leaves.iter().take(FEW) {
            for new in simpler(old) {
                all.push(self.replacing(&|leaf| (leaf == old).then(|| new.clone())));
            }
        }
        all
    }

    fn replacing(&self, replace: &dyn Fn(&Value) -> Option<Value>) -> Vec<Call> {
        let call = |call: &Call| Call {
            arguments: call.arguments.iter().map(|value| replaced(value, replace)).collect(),
            ..*call
        };
        self.calls.iter().map(call).collect()
    }
}

fn simpler(leaf: &Value) -> Vec<Value> {
    match leaf {
        Value::Int(number) => {
            [0, 1, 2, -1, number / 2, number - number.signum()].map(Value::Int).into()
        }
        Value::Char(_) => ['a', 'b'].map(Value::Char).into(),
        Value::Text(text) => {
            let (first, rest) = text.split_at(text.ceil_char_boundary(1));
            ["", "a", "b", first, rest].map(Value::text).into()
        }
        _ => Vec::new(),
    }
}

fn collect_leaves(value: &Value, leaves: &mut BTreeSet<Value>) {
    if matches!(value, Value::Int(_) | Value::Char(_) | Value::Text(_)) {
        leaves.insert(value.clone());
    }
    value.parts().into_iter().for_each(|part| collect_leaves(part, leaves));
}

fn replaced(value: &Value, replace: &dyn Fn(&Value) -> Option<Value>) -> Value {
    let inner = |part: &Value| replaced(part, replace);
    match value {
        Value::Many(collection, items) => {
            Value::Many(*collection, items.iter().map(inner).collect())
        }
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, value)| (inner(key), inner(value))).collect())
        }
        Value::Node(node) => Value::Node(Box::new(node.each_ref().map(inner))),
        leaf => replace(leaf).unwrap_or_else(|| leaf.clone()),
    }
}
