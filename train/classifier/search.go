package classifier

import (
	"context"

	"github.com/wordloom/wordloom/classify"
	"github.com/wordloom/wordloom/classify/linear"
	"github.com/wordloom/wordloom/internal/parallel"
)

// stage is some epochs at a cost.
type stage struct {
	cost   float32
	epochs int
}

// costPath returns the costs to try. Each goes on from the last, which is why it needs so few epochs.
func costPath(labels int) []stage {
	if labels > fewLabels {
		return []stage{{0.07, 2}, {0.22, 2}, {0.7, 3}}
	}
	return []stage{{0.02, 2}, {0.05, 2}, {0.12, 2}, {0.35, 2}, {1.2, 3}}
}

const (
	// The rows are dealt into at least leastParts parts, each of at most about mostHeldOut rows.
	// Parts are held out in turn, until enoughHeldOut rows have been.
	leastParts, mostHeldOut, enoughHeldOut = 5, 10_000, 1900
	// fewLabels is the most for which all recipes are tried.
	fewLabels = 16
)

// fold is a division of the rows.
type fold struct{ taught, heldOut []int }

func (d *dataset) folds() (folds []fold) {
	const mostScores = 1 << 24
	parts := max(leastParts, len(d.rows)/min(mostHeldOut, mostScores/len(d.names)))
	partOf := d.split(parts)
	for part, rows := 0, 0; part < parts && rows < enoughHeldOut; part++ {
		var f fold
		for i := range d.rows {
			if partOf[i] == part {
				f.heldOut = append(f.heldOut, i)
			} else {
				f.taught = append(f.taught, i)
			}
		}
		if len(f.heldOut) > 0 {
			folds = append(folds, f)
			rows += len(f.heldOut)
		}
	}
	return folds
}

// trial is how a recipe did on the held-out rows, after so many stages of the path.
type trial struct {
	recipe
	stages      int
	contests    []contest // in the order of the folds
	loss        float64   // see softError
	calibration linear.Calibration
}

// changes lists the ways in which a recipe is varied, in turn. One that does better is kept.
func (r *run) changes() (changes []func(*recipe)) {
	if len(r.names) <= fewLabels {
		changes = append(changes, func(c *recipe) { c.Weights = byLabel })
	}
	if r.From != nil {
		changes = append(changes, func(c *recipe) { c.Vector = 2 }, func(c *recipe) { c.Vector = 0.4 })
	}
	return changes
}

// search returns the best trial.
func (r *run) search(ctx context.Context) (best trial, err error) {
	first := recipe{Weights: byRarity, Names: 2}
	if r.From != nil {
		first.Vector = 1
	}
	if best, err = r.try(ctx, first); err != nil {
		return best, err
	}
	for _, change := range r.changes() {
		changed := best.recipe
		change(&changed)
		t, err := r.try(ctx, changed)
		if err != nil {
			return best, err
		}
		if t.loss < best.loss {
			best = t
		}
	}
	if r.multilabel {
		best.calibration = fitSigmoid(best.contests)
	}
	return best, nil
}

// try returns a recipe's trial at its best cost.
func (r *run) try(ctx context.Context, c recipe) (best trial, err error) {
	trials := make([]trial, len(r.path))
	for _, f := range r.folds {
		scores, err := r.scoreHeldOut(ctx, r.weigh(c, f.taught, r.Threads), f)
		if err != nil {
			return best, err
		}
		parallel.For(r.Threads, len(r.path), func(_, step int) {
			for k, i := range f.heldOut {
				trials[step].contests = append(trials[step].contests, newContest(scores[step][k*len(r.names):][:len(r.names)], r.rows[i].labels))
			}
		})
	}
	parallel.For(r.Threads, len(r.path), func(_, step int) {
		t := &trials[step]
		t.recipe, t.stages = c, step+1
		t.calibration = fitSoftmax(t.contests)
		t.loss = softError(t.contests, t.calibration)
	})
	best = trials[0]
	for _, t := range trials {
		if t.loss < best.loss {
			best = t
		}
	}
	return best, nil
}

// scoreHeldOut returns, for each stage of the path, each held-out row's score for each label.
func (r *run) scoreHeldOut(ctx context.Context, in *input, f fold) ([][]float32, error) {
	scores := make([][]float32, len(r.path))
	for step := range scores {
		scores[step] = make([]float32, len(f.heldOut)*len(r.names))
	}
	return scores, r.solve(ctx, in, f.taught, r.path, func(s *solver, step int) {
		for k, i := range f.heldOut {
			copy(scores[step][k*len(r.names)+s.first:], s.scores(i, nil))
		}
	})
}

// report scores a trial's guesses.
func (r *run) report(t trial) classify.Report {
	labels := r.labelList()
	tally := classify.NewTally(labels)
	contests := t.contests
	for _, f := range r.folds {
		for k, i := range f.heldOut {
			var truth []string
			for _, label := range r.rows[i].labels {
				truth = append(truth, labels[label])
			}
			probabilities := linear.NewScores(len(contests[k].scores))
			copy(probabilities, contests[k].scores)
			t.calibration.Apply(probabilities, r.multilabel)
			tally.Add(truth, labels[contests[k].labels[0]], probabilities[0])
		}
		contests = contests[len(f.heldOut):]
	}
	return tally.Report()
}
