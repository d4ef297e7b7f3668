package wordloom

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/classifier"
	"github.com/wordloom/wordloom/train/lm"
	"github.com/wordloom/wordloom/train/word2vec"
)

// Kind describes a kind of model.
type Kind struct {
	// Name is its [Options.Kind], which is empty for the recommended model.
	Name  string `json:"name"`
	About string `json:"about"`
	// Options lists all that it takes, by their names in JSON.
	Options []string `json:"options"`
	// Defaults holds their values before they are fitted to a corpus.
	Defaults Options `json:"defaults"`
}

// Kinds lists what [Train] can make, the recommended model first.
func Kinds() []Kind {
	var list []Kind
	for _, k := range kinds() {
		defaults := k.defaults
		defaults.Tokenizer, defaults.Layout = "auto", "auto"
		defaults.MinCount = cmp.Or(defaults.MinCount, corpus.DefaultMinCount)
		defaults.PhraseThreshold = corpus.DefaultPhraseThreshold
		defaults.Holdout = new(true)
		list = append(list, Kind{k.name, k.about, k.options(), defaults})
	}
	return list
}

// kind is a kind of model, with what sets its run apart.
type kind struct {
	name, about string
	own         []string // the options that are not every kind's
	defaults    Options

	sparse       bool
	epochs       bool // it has checkpoints
	local        bool // it cannot use a cluster
	items        bool // it takes every token for an id
	fitsMinCount bool
	labelled     bool // it learns from rows with labels
	fromCounts   bool // From is saved counts, not a model to go on from
	// prepare checks the options before the corpus is read. from is the model of From, or nil.
	prepare func(o Options, from *embedding.Model) (trainer, error)
}

// trainer makes a model. It can be called more than once.
type trainer func(ctx context.Context, in lesson) (*embedding.Model, error)

// lesson is what a trainer learns from, and how it is followed.
type lesson struct {
	corpus     *corpus.Corpus // nil if it starts from saved counts
	validation *corpus.Corpus
	control    train.Control
	// A classifier learns from examples, whose texts are the corpus, and sets heldOut.
	examples []classifier.Example
	heldOut  *Classification
}

func kinds() []kind {
	return []kind{
		word2vecKind("", "the recommended model, which fits its defaults to the corpus", word2vec.Recommended, ""),
		word2vecKind("skipgram", "word2vec's skip-gram: each word predicts its neighbours", word2vec.Word2vec, word2vec.SkipGram),
		word2vecKind("cbow", "word2vec's CBOW: its neighbours predict each word", word2vec.Word2vec, word2vec.CBOW),
		word2vecKind("fasttext", "fastText: word2vec over character n-grams, which gives unknown words vectors", word2vec.FastText, ""),
		nextItemKind(),
		gloveKind(), svdKind(), ppmiKind(), countsKind(), lsaKind(), oneHotKind(),
		languageKind(lm.NNLM, "Bengio's feed-forward language model"),
		languageKind(lm.RNNLM, "Mikolov's recurrent language model"),
		languageKind(lm.HLBL, "Mnih and Hinton's hierarchical log-bilinear language model"),
		languageKind(lm.CW, "Collobert and Weston's model, which ranks windows of text"),
		classifierKind(),
	}
}

func findKind(name string) (kind, error) {
	var names []string
	for _, k := range kinds() {
		if k.name == name {
			return k, nil
		}
		names = append(names, k.name)
	}
	return kind{}, option.OneOf("kind", name, names[1:]...)
}

func (k kind) options() []string {
	names := slices.Concat(outputOptions[:1], k.own, k.runOptions())
	if k.epochs {
		names = append(names, epochOptions...)
	}
	names = slices.Concat(names, vocabularyOptions, tokenizerOptions, []string{"layout"}, eventOptions, []string{"holdout", "labels"}, fileOptions, resourceOptions)
	if !k.local {
		names = slices.Concat(names, []string{"spark"}, clusterOptions)
	}
	if !k.sparse {
		names = append(names, "approximate")
	}
	names = append(names, outputOptions[1:]...)
	return slices.DeleteFunc(names, func(name string) bool { return k.labelled && slices.Contains(unlabelledOptions, name) })
}
