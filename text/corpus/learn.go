package corpus

import (
	"context"

	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/text/internal/lexicon"
	"github.com/wordloom/wordloom/text/internal/unspaced"
	"github.com/wordloom/wordloom/text/korean"
	"github.com/wordloom/wordloom/text/vocab"
)

// mostLearned is how many distinct words, the most frequent, a tokenizer learns from.
const mostLearned = 2_000_000

// learn lets the tokenizer learn from the words, if it has yet to.
func (b *builder) learn(ctx context.Context) error {
	tokenizer := &b.cfg.Tokenizer
	if !tokenizer.NeedsLearning() {
		return nil
	}
	growth := machine.Use{What: "learning to split words", Remedy: "give `tokenizer=words`, or less text"}
	words, runs, err := b.wordsToLearnFrom(ctx, &growth)
	if err != nil {
		return err
	}
	if err := growth.Need(max(korean.BytesPerWord*uint64(words.Len()), uint64(runs.LearningSize()))); err != nil {
		return err
	}
	err = tokenizer.LearnUnspaced(func(kept []string) (table *vocab.Table, err error) {
		table, b.notes, err = runs.Learn(ctx, kept, b.cfg.Threads)
		return table, err
	})
	if err != nil {
		return err
	}
	if b.cfg.OnLearn != nil {
		b.cfg.OnLearn(words)
	}
	return tokenizer.Learn(ctx, words)
}

// wordsToLearnFrom returns the most frequent words that the tokenizer can split, and for Auto the runs of scripts without spaces.
func (b *builder) wordsToLearnFrom(ctx context.Context, growth *machine.Use) (*vocab.Vocabulary, *lexicon.Sample, error) {
	tokens, err := b.countTokens(ctx)
	if err != nil {
		return nil, nil, err
	}
	tokenizer := &b.cfg.Tokenizer
	words := frequentWords{most: mostLearned}
	runs := &lexicon.Sample{Tokens: tokens}
	hasRuns := func(word string) bool { return tokenizer.IsAuto() && unspaced.Has(word) }
	type shard struct{ splittable, withRuns *vocab.Vocabulary }
	err = merge[shard]{
		wants: func(word string) bool { return tokenizer.CanSplit(word) || hasRuns(word) },
		sift: func(totals *vocab.Vocabulary) shard {
			return shard{byHash(totals, func(word string, count uint64) bool { return count > 0 && tokenizer.CanSplit(word) }),
				byHash(totals, func(word string, _ uint64) bool { return hasRuns(word) })}
		},
		collect: func(s shard) error {
			words.offer(s.splittable)
			for id, count := range s.withRuns.Counts {
				runs.Add(raw.String(s.withRuns.Bytes(id)), count)
			}
			return growth.Grown(uint64(words.size + runs.Size()))
		},
	}.of(ctx, b.runs(), b.cfg.Threads)
	if err != nil {
		return nil, nil, err
	}
	all := words.join()
	all.Index()
	return all, runs, nil
}

// frequentWords gathers words, and whenever they are a quarter too many keeps the most frequent.
type frequentWords struct {
	lists
	most  int
	floor uint64 // a word must be more frequent
}

func (f *frequentWords) offer(words *vocab.Vocabulary) {
	tooMany := f.most * 5 / 4
	if f.floor == 0 && f.words+words.Len() < tooMany {
		f.add(words)
		return
	}
	taken := &vocab.Vocabulary{}
	for id, count := range words.Counts {
		if count > f.floor {
			taken.Append(raw.String(words.Bytes(id)), count)
		}
		if f.words+taken.Len() == tooMany {
			f.add(taken)
			f.floor, taken = f.prune(f.most).Counts[f.most-1], &vocab.Vocabulary{}
		}
	}
	f.add(taken)
}
