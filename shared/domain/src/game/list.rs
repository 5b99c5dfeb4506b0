//! A list that is cheap to clone however long it is, since each event makes a new game from a clone of the last.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

const CHUNK: usize = 32;

/// Clones share the full chunks, and copy only the tail.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct List<T> {
    chunks: Arc<Vec<Arc<[T]>>>,
    /// Always shorter than a chunk.
    tail: Vec<T>,
}

impl<T: Clone> List<T> {
    pub fn new() -> Self {
        Self { chunks: Arc::default(), tail: Vec::new() }
    }

    pub fn push(&mut self, item: T) {
        // A clone takes one item and is then cloned in turn, so spare room would never be used.
        self.tail.reserve_exact(1);
        self.tail.push(item);
        if self.tail.len() == CHUNK {
            Arc::make_mut(&mut self.chunks).push(std::mem::take(&mut self.tail).into());
        }
    }

    pub fn truncate(&mut self, len: usize) {
        if let Some(cut) = self.chunks.get(len / CHUNK) {
            self.tail = cut[..len % CHUNK].to_vec();
            Arc::make_mut(&mut self.chunks).truncate(len / CHUNK);
        } else {
            self.tail.truncate(len - self.chunks.len() * CHUNK);
        }
    }
}

impl<T> List<T> {
    pub fn len(&self) -> usize {
        self.chunks.len() * CHUNK + self.tail.len()
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        match self.chunks.get(index / CHUNK) {
            Some(chunk) => chunk.get(index % CHUNK),
            None => self.tail.get(index - self.chunks.len() * CHUNK),
        }
    }

    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.tail.contains(item) || self.chunks.iter().any(|chunk| chunk.contains(item))
    }

    /// As much of `range` as the list has.
    pub fn slice(&self, range: Range<usize>) -> Slice<'_, T> {
        Slice(Iter { list: self, indices: range.start..range.end.min(self.len()) })
    }
}

/// Consecutive items of a list.
pub struct Slice<'a, T>(Iter<'a, T>);

impl<'a, T> Slice<'a, T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<&'a T> {
        self.iter().nth(index)
    }

    pub fn last(&self) -> Option<&'a T> {
        self.iter().next_back()
    }

    pub fn iter(&self) -> Iter<'a, T> {
        self.0.clone()
    }
}

impl<'a, T> IntoIterator for Slice<'a, T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.0
    }
}

impl<T: PartialEq> PartialEq for Slice<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<T: fmt::Debug> fmt::Debug for Slice<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

/// The items of a [`Slice`]. Skipping any number of them, from either end, is one step.
pub struct Iter<'a, T> {
    list: &'a List<T>,
    indices: Range<usize>,
}

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self { list: self.list, indices: self.indices.clone() }
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.list.get(self.indices.next()?)
    }

    fn nth(&mut self, skipped: usize) -> Option<&'a T> {
        self.list.get(self.indices.nth(skipped)?)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<T> DoubleEndedIterator for Iter<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.list.get(self.indices.next_back()?)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        self.list.get(self.indices.nth_back(skipped)?)
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_acts_as_a_vector_and_leaves_its_clones_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut list, mut vector, mut versions) = (List::new(), Vec::new(), Vec::new());
        for item in 0..1000 {
            if rng.usize(..40) == 0 {
                let len = (vector.len() + 5).saturating_sub(rng.usize(..2 * CHUNK));
                list.truncate(len);
                vector.truncate(len);
            } else {
                list.push(item);
                vector.push(item);
            }
            versions.push((list.clone(), vector.clone()));
        }
        assert!(vector.len() > 3 * CHUNK);
        for (list, vector) in versions {
            let (from, index, item) = (rng.usize(..=vector.len()), rng.usize(..3 * CHUNK), rng.i32(0..1000));
            let (slice, expected) = (list.slice(from..usize::MAX), &vector[from..]);
            assert!(slice.iter().eq(expected) && slice.iter().rev().eq(expected.iter().rev()));
            assert_eq!(
                (slice.len(), slice.get(index), slice.last()),
                (expected.len(), expected.get(index), expected.last())
            );
            assert_eq!(slice.iter().nth_back(index), expected.iter().nth_back(index));
            assert_eq!(list.contains(&item), vector.contains(&item));
        }
    }

    #[test]
    fn a_clone_of_a_long_list_copies_only_its_tail() {
        let (item, mut list) = (Arc::new(()), List::new());
        (0..100 * CHUNK + 3).for_each(|_| list.push(item.clone()));
        let before = Arc::strong_count(&item);
        let clone = list.clone();
        assert_eq!(Arc::strong_count(&item) - before, 3);
        assert!(Arc::ptr_eq(&list.chunks, &clone.chunks));
    }
}
