// Package evallib holds what every evaluation task shares.
//
// A task scores each item (a topic, a sentence, a document) and keeps its counts,
// with the [Pooling] rule that turns them into one number: a mean for average
// precision, summed matched, gold and system brackets for F. That is [Scores].
// Tests, intervals and plots see only this shape, so each works for every task.
//
// Evaluate, in each task's package, returns [Results]: the Scores of each system
// under each measure. [Table] shows and exports numbers.
//
// Look-ups return one value, and an unknown name panics, as a bad index does.
// A value that would be 0/0 is NaN, shown as "undefined".
package evallib
