package classifier

import (
	"context"
	"slices"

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

// rounds lists the ways in which a recipe is varied. Those of a round are tried at once, on the best so far.
func (r *run) rounds() [][]func(*recipe) {
	rounds := [][]func(*recipe){{func(c *recipe) { c.Weights = byRarity }}}
	if len(r.names) <= fewLabels {
		rounds[0] = append(rounds[0], func(c *recipe) { c.Weights = byLabel })
	}
	if r.From != nil {
		rounds = append(rounds, []func(*recipe){func(c *recipe) { c.Vector = 2 }, func(c *recipe) { c.Vector = 0.4 }})
	}
	return rounds
}

// search returns the best trial, or of equals the first.
func (r *run) search(ctx context.Context) (best trial, err error) {
	best.Names = 2
	if r.From != nil {
		best.Vector = 1
	}
	for _, round := range r.rounds() {
		recipes := slices.Repeat([]recipe{best.recipe}, len(round))
		for i, change := range round {
			change(&recipes[i])
		}
		trials, err := r.try(ctx, recipes)
		if err != nil {
			return best, err
		}
		for _, t := range trials {
			if best.stages == 0 || t.loss < best.loss {
				best = t
			}
		}
	}
	if r.multilabel {
		best.calibration = fitSigmoid(best.contests)
	}
	return best, nil
}

// attempt is a recipe on a fold, with the recipe's trial at each cost.
type attempt struct {
	recipe
	fold
	trials []trial
}

// try returns the trials of each recipe at each cost.
func (r *run) try(ctx context.Context, recipes []recipe) ([]trial, error) {
	trials := make([]trial, len(recipes)*len(r.path))
	var attempts []attempt
	for i, c := range recipes {
		for _, f := range r.folds {
			attempts = append(attempts, attempt{c, f, trials[i*len(r.path):]})
		}
	}
	for some := range slices.Chunk(attempts, r.atOnce) {
		scores, err := r.scoreHeldOut(ctx, some)
		if err != nil {
			return nil, err
		}
		for i, a := range some {
			parallel.For(r.Threads, len(r.path), func(_, step int) {
				t := &a.trials[step]
				for k, row := range a.heldOut {
					t.contests = append(t.contests, newContest(scores[i][step][k*len(r.names):][:len(r.names)], r.rows[row].labels))
				}
			})
		}
	}
	parallel.For(r.Threads, len(trials), func(_, i int) {
		t := &trials[i]
		t.recipe, t.stages = recipes[i/len(r.path)], 1+i%len(r.path)
		t.calibration = fitSoftmax(t.contests)
		t.loss = softError(t.contests, t.calibration)
	})
	return trials, nil
}

// scoreHeldOut returns, for each attempt and each stage of the path, each held-out row's score for each label.
func (r *run) scoreHeldOut(ctx context.Context, attempts []attempt) ([][][]float32, error) {
	inputs, scores := make([]*input, len(attempts)), make([][][]float32, len(attempts))
	for i, a := range attempts {
		inputs[i] = r.weigh(a.recipe, a.taught, r.Threads)
		for range r.path {
			scores[i] = append(scores[i], make([]float32, len(a.heldOut)*len(r.names)))
		}
	}
	return scores, r.solve(ctx, inputs, r.path, func(s *solver, input, step int) {
		for k, i := range attempts[input].heldOut {
			copy(scores[input][step][k*len(r.names)+s.first:], s.scores(i, nil))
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
