fn count_below<T: PartialOrd>(limit: T, marks: &[T]) -> usize {
    marks.iter().filter(|mark| **mark < limit).count()
}

fn mean(marks: Vec<u32>) -> f64 {
    f64::from(marks.iter().sum::<u32>()) / marks.len() as f64
}

fn add_bonus(marks: &mut [u8], bonus: u8) {
    for mark in marks {
        *mark = (*mark + bonus).min(100);
    }
}

fn main() {
    println!("{}", count_below(50, &[49, 50]));
}
