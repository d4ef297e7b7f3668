// Package wordloom is a word-embedding workbench. Text flows one way through
// its packages:
//
//   - [github.com/wordloom/wordloom/text/corpus] reads, counts and encodes text.
//   - [github.com/wordloom/wordloom/train/word2vec] and its siblings train a model on it.
//   - [github.com/wordloom/wordloom/embedding] holds the model, its file and its queries.
//   - [github.com/wordloom/wordloom/format] reads and writes other tools' files.
//   - [github.com/wordloom/wordloom/eval] scores models on test sets.
//   - [github.com/wordloom/wordloom/view/project] and its siblings map, draw and serve them.
//   - [github.com/wordloom/wordloom/thesaurus] and [github.com/wordloom/wordloom/senses] deal with meanings.
//   - [github.com/wordloom/wordloom/spark] moves reading and training to a cluster.
//
// This package holds only examples that span them.
package wordloom
