package wordloom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordloom/wordloom/option"
	"github.com/wordloom/wordloom/study"
	"github.com/wordloom/wordloom/text/source"
)

// BiasTest asks whether the targets X lean more than the targets Y toward the
// attributes A, and away from B (WEAT; Caliskan, Bryson and Narayanan 2017).
type BiasTest struct {
	X []string `json:"x,omitzero"`
	Y []string `json:"y,omitzero"`
	A []string `json:"a,omitzero"`
	B []string `json:"b,omitzero"`
	// Set lists files to take those four lists from instead; see [study.ReadTests].
	Set      []string `json:"set,omitzero"`
	Encoding string   `json:"encoding,omitzero"`
	// Seed chooses the permutations, where they are too many to try all.
	Seed uint64 `json:"seed,omitzero"`
}

// Bias is the result of one test.
type Bias struct {
	// Names holds those of the four lists.
	Names [4]string `json:"names"`
	// EffectSize is from −2 to 2, and positive if X goes with A and Y with B.
	EffectSize float64 `json:"effect_size"`
	Spread
	// P is the share of the ways to split the targets in two that give at least as high an effect.
	// Exact says that all were tried, and not a sample.
	P     float64 `json:"p_value"`
	Exact bool    `json:"exact"`
	// Targets holds each word of X and of Y with its association: its mean cosine with A, less that with B.
	Targets [2][]Neighbor `json:"targets"`
	// Missing lists the words that were left out: those that the model lacks, or knows only by their n-grams.
	Missing []string `json:"missing"`
}

// Bias runs one association test, or each of those in some files.
func (m *Model) Bias(ctx context.Context, t BiasTest) ([]Bias, error) {
	tests, err := t.lists(ctx)
	if err != nil {
		return nil, err
	}
	results := make([]Bias, len(tests))
	for i, lists := range tests {
		if results[i], err = m.bias(ctx, lists, t.Seed); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (t BiasTest) lists(ctx context.Context) (tests [][4]study.List, err error) {
	if len(t.Set) == 0 {
		if min(len(t.X), len(t.Y), len(t.A), len(t.B)) == 0 {
			return nil, option.Errorf("set", "must name a file of word lists, unless `x`, `y`, `a` and `b` all give words")
		}
		lists := [4]study.List{{Name: "x", Words: t.X}, {Name: "y", Words: t.Y}, {Name: "a", Words: t.A}, {Name: "b", Words: t.B}}
		return append(tests, lists), reject(t, "without `set`", "encoding")
	}
	opts := source.Options{Encoding: t.Encoding}
	if err := firstError(reject(t, "with `set`", "x", "y", "a", "b"), option.Blame(opts.Validate())); err != nil {
		return nil, err
	}
	for _, path := range t.Set {
		more, err := study.ReadTests(ctx, path, opts)
		if err != nil {
			return nil, err
		}
		tests = append(tests, more...)
	}
	return tests, nil
}

func (m *Model) bias(ctx context.Context, lists [4]study.List, seed uint64) (b Bias, err error) {
	b.Missing = []string{}
	var words [4][]string
	for i, list := range lists {
		known, missing, err := m.knownWords(ctx, list)
		if err != nil {
			return b, err
		}
		b.Names[i], words[i] = cmp.Or(list.Name, "xyab"[i:i+1]), known
		b.Missing = append(b.Missing, missing...)
	}
	associations, size, err := m.effect(words)
	if err != nil {
		return b, err
	}
	b.EffectSize = size
	for i, scores := range associations {
		for k, score := range scores {
			b.Targets[i] = append(b.Targets[i], Neighbor{Key: m.Key(words[i][k]), Score: float32(score)})
		}
	}
	if b.P, b.Exact, err = study.PermutationTest(ctx, associations[0], associations[1], seed); err != nil {
		return b, err
	}
	var sizes []float64
	err = m.eachRun(ctx, func(_ context.Context, run *Model) error {
		_, size, err := run.effect(words)
		sizes = append(sizes, size)
		return err
	})
	b.Interval = interval(size, sizes, 2)
	return b, err
}

// knownWords sorts a list's words into those that the corpus had, each once, and the others.
func (m *Model) knownWords(ctx context.Context, list study.List) (known, missing []string, err error) {
	var seen [][]string
	for _, word := range list.Words {
		t, err := m.vectors.Lookup(word)
		switch {
		case isUnknown(m.public(err)) || len(t.Built) > 0:
			missing = append(missing, word)
		case err != nil:
			return nil, nil, err
		case slices.ContainsFunc(seen, func(parts []string) bool { return slices.Equal(parts, t.Parts) }):
			notef(ctx, "%q is in the list %q more than once, and counts once", word, list.Name)
		default:
			noteAll(ctx, understood(t).Notes())
			known, seen = append(known, word), append(seen, t.Parts)
		}
	}
	if len(known) == 0 {
		return nil, nil, m.named(fmt.Errorf("no word of the list %q is in the model; it has: %s", list.Name, abridge(list.Words)))
	}
	return known, missing, nil
}

// effect returns the associations of the two lists of targets, and the effect size.
func (m *Model) effect(words [4][]string) (associations [2][]float64, size float64, err error) {
	var vectors [4][][]float32
	for i, list := range words {
		for _, word := range list {
			v, err := m.vectors.Vector(word)
			if err != nil {
				return associations, 0, m.public(err)
			}
			vectors[i] = append(vectors[i], v)
		}
	}
	for i := range associations {
		associations[i] = study.Associations(vectors[i], vectors[2], vectors[3])
	}
	size, err = study.EffectSize(associations[0], associations[1])
	return associations, size, err
}
