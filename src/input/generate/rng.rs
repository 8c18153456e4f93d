//! Random choices that are the same on every platform and in every release: ChaCha's raw
//! words, with our own ranges and shuffles.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

use crate::input::interval::Interval;

pub struct Rng(ChaCha8Rng);

impl Rng {
    pub fn new(seed: u64, purpose: &str, attempt: u32) -> Self {
        let key = blake3::hash(format!("{seed}/{purpose}/{attempt}").as_bytes());
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    /// A generator whose choices do not depend on how many more this one makes.
    pub fn split(&mut self) -> Rng {
        let mut key = [0; 32];
        self.0.fill_bytes(&mut key);
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Not negative.
    pub fn wide(&mut self) -> i128 {
        (i128::from(self.0.next_u64() >> 1) << 64) | i128::from(self.0.next_u64())
    }

    /// Zero if `count` is zero.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn within(&mut self, range: Interval) -> i128 {
        match u32::try_from(range.count()) {
            Ok(count) => range.lo + self.below(count as usize) as i128,
            Err(_) => range.lo + self.wide() % range.count(),
        }
    }

    pub fn between(&mut self, lo: i128, hi: i128) -> i128 {
        self.within(Interval::new(lo, hi))
    }

    /// From 0 to `most`, with every number of digits equally likely.
    pub fn magnitude(&mut self, most: i128) -> i128 {
        let bits = self.below((i128::BITS - most.leading_zeros()) as usize + 1);
        self.between((1 << bits) / 2, ((1 << bits) - 1).min(most))
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
